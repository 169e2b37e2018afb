package passes

import "github.com/vkfx/vkfx/compute"

// Copy returns its input. Between equal integer formats it is bit-exact.
type Copy struct{}

// Declare implements [Declared].
func (*Copy) Declare(d *Declaration) { d.Effect("copy", "Returns its input.", "copy") }

// Add implements [Effect].
func (Copy) Add(_ *compute.Graph, img compute.Image) compute.Image { return img }
