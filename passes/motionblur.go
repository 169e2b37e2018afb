package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// MotionBlur mixes each frame with its own last result. The first frame, and the
// first after a reset or a change of size, passes through.
type MotionBlur struct {
	Amount Opt[float64] // 0..0.99, default 0.5
}

func (e *MotionBlur) declare(d *declaration) {
	d.effect("motionblur", "Leaves trails by mixing each frame with the last result.", "motionblur=0.8")
	d.number(&e.Amount, "amount", 0.5, 0, 0.99, "the last result's share")
}

// Add implements [Effect].
func (e MotionBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) {
		return img
	}
	img = g.Premultiplied(img, compute.Working)
	history := g.History("motionblur", img)
	mix := compute.Pixel{Name: "motionblur", Op: spirv.OpMix, With: g.Premultiplied(history.Previous, compute.Working)}
	if history.Valid {
		mix.Args[0] = float32(e.Amount.value)
	}
	return g.Remember(history, g.Map(img, mix))
}

// LeadIn is how many frames the chain must see before one for that frame to come
// out as in a run from the very start, to a step of 16 bits.
func (c Chain) LeadIn() (frames int) {
	c.each(func(e declared) {
		if blur, ok := e.(*MotionBlur); ok {
			var d declaration
			if blur.declare(&d); d.err == nil {
				frames += int(math.Ceil(math.Log(1.0/65536) / math.Log(blur.Amount.value)))
			}
		}
	})
	return frames
}
