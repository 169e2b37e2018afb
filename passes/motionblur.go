package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// MotionBlur mixes each frame with its own last result. The first frame, and the
// first after a reset or a change of size, passes through.
type MotionBlur struct {
	Amount Opt[float64] // 0..0.99, default 0.5
}

// Declare implements [Declared].
func (e *MotionBlur) Declare(d *Declaration) {
	d.Effect("motionblur", "Leaves trails by mixing each frame with the last result.", "motionblur=0.8")
	d.Number(&e.Amount, "amount", 0.5, 0, 0.99, "the last result's share")
	d.LeadIn(int(math.Ceil(math.Log(1.0/65536) / math.Log(e.Amount.Value()))))
}

// Add implements [Effect].
func (e MotionBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	img = g.Premultiplied(img, compute.Working)
	history := g.History("motionblur", img)
	previous := g.Premultiplied(history.Previous, compute.Working)
	mix := builtin(g, "motionblur", "ops/mix").Read(other, previous).Set("share", e.Amount.Value()*oneIf(history.Valid))
	return g.Remember(history, mix.Map(img, coverageOfMix(previous)))
}
