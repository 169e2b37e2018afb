package passes

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Rendering is how a host must draw a frame for [TAA].
type Rendering struct {
	// Jitter is how far from its centre each pixel shows the scene, in pixels with y down. To get that, a host
	// moves its picture by −2 × Jitter / size in clip space.
	Jitter mgl32.Vec2
	// LODBias is added to textures' level of detail, so that they are as sharp as at the result's size.
	LODBias float32
}

// Rendering returns that of a frame of some size, for the chain's first [TAA]. The frame is that of
// [compute.Program.Clock]. Without a TAA, it is as for one that does not upscale.
func (c Chain) Rendering(frame int, size image.Point) Rendering {
	scale := c.taa().ratio(size)
	return Rendering{jitterAt(frame, jitterCycle(scale)), float32(math.Log2(1 / scale))}
}

// NeedsRenderSize reports whether [Chain.Rendering] depends on the size, as it does where TAA names its result's.
func (c Chain) NeedsRenderSize() bool { return c.taa().namesSize() }

// taa returns the first, or a zero one.
func (c Chain) taa() TAA {
	found, _ := c.findTAA()
	return found
}

// findTAA allocates nothing, since a host calls it for every frame.
func (c Chain) findTAA() (first TAA, found bool) {
	for i := 0; i < len(c) && !found; i++ {
		e := c[i]
		if isNil(e) {
			continue
		} else if keyed, ok := e.(*keyframed); ok {
			e = keyed.effect
		}
		switch e := e.(type) {
		case TAA:
			first, found = e, true
		case *TAA:
			first, found = *e, true
		case Chain:
			first, found = e.findTAA()
		case *Preset:
			for pass := 0; pass < len(e.Passes) && !found; pass++ {
				first, found = e.Passes[pass].Effects.findTAA()
			}
		}
	}
	return first, found
}

// Jitter is [Rendering.Jitter] for a [TAA] that does not upscale.
func Jitter(frame int) mgl32.Vec2 { return jitterAt(frame, jitterCycle(1)) }

// jitterCycle is the frames in which each pixel of the result gets eight samples.
func jitterCycle(scale float64) int { return int(math.Ceil(8*scale*scale - 1e-4)) }

// decayOver is what a life of 1 loses in a frame, so as to outlast the longest gap between two samples in one pixel.
func decayOver(cycle int) float64 { return 1 / (1.4 * float64(cycle)) }

func jitterAt(frame, cycle int) mgl32.Vec2 {
	halton := func(base int) (sum float32) {
		for i, digit := (frame%cycle+cycle)%cycle+1, float32(1); i > 0; i /= base {
			digit /= float32(base)
			sum += digit * float32(i%base)
		}
		return sum - 0.5
	}
	return mgl32.Vec2{halton(2), halton(3)}
}
