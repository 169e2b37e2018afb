package plan

import (
	"image"

	"github.com/vkfx/vkfx/internal/knob"
)

// A software device runs 8 invocations as the lanes of one vector, and a group on one
// core. So its groups are of 8, and each does much.
var (
	// The group of a kernel that includes rows.glsl, and the steps that it takes.
	rowsSteps  = knob.New("rows.steps", 2, 64, 1, 4, 16)
	rowsWidth  = knob.New("rows.width", 32, 8, 16, 64)
	rowsHeight = knob.New("rows.height", 4, 1, 2, 8)

	packWidth, packHeight = knob.New("pack.width", 32, 8, 16), knob.New("pack.height", 4, 1, 2, 8)

	// Whether a copy from packed samples takes them in blocks, images are loaded as storage
	// images, and the sampler filters where it is precise enough.
	unpackBlocks = knob.New("unpack.blocks", 0, 1)
	loadStorage  = knob.New("load.storage", 0, 1)
	loadFiltered = knob.New("load.filtered", 1, 1, 0)
)

func (t Target) group(width, height *knob.Knob) image.Point {
	return image.Pt(t.Knobs.Of(width), t.Knobs.Of(height))
}
