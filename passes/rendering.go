package passes

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Jittered effect takes frames that are drawn with a jitter, as [TAA] does.
type Jittered interface {
	Effect
	// Ratio returns its result's size over a render's, which is at least 1.
	Ratio(render image.Point) float64
}

// A Rendering is how a host must draw a frame for a [Jittered] effect.
type Rendering struct {
	// Jitter is how far from its centre each pixel shows the scene, in pixels with y down. To get that, a host
	// moves its picture by −2 × Jitter / size in clip space.
	Jitter mgl32.Vec2
	// LODBias is added to textures' level of detail, so that they are as sharp as at the result's size.
	LODBias float32
}

// Rendering returns that of a frame of some size, for the chain's first [Jittered] effect. The frame is that of
// the program's clock. Without such an effect, it is as for one that does not upscale.
func (c Chain) Rendering(frame int, size image.Point) Rendering {
	scale := 1.0
	if e := c.firstJittered(); e != nil {
		scale = e.Ratio(size)
	}
	return Rendering{jitterAt(frame, jitterCycle(scale)), float32(math.Log2(1 / scale))}
}

// NeedsRenderSize reports whether [Chain.Rendering] depends on the size, as it does where an effect names its result's.
func (c Chain) NeedsRenderSize() bool {
	e := c.firstJittered()
	return e != nil && e.Ratio(image.Pt(1, 1)) != e.Ratio(image.Pt(2, 2))
}

// firstJittered allocates nothing, since a host needs it for every frame.
func (c Chain) firstJittered() (first Jittered) {
	for i := 0; i < len(c) && first == nil; i++ {
		if isNil(c[i]) {
			continue
		}
		switch e := c[i].(type) {
		case Jittered:
			first = e
		case *keyframed:
			first, _ = e.effect.(Jittered)
		case Chain:
			first = e.firstJittered()
		case *Preset:
			for pass := 0; pass < len(e.Passes) && first == nil; pass++ {
				first = e.Passes[pass].Effects.firstJittered()
			}
		}
	}
	return first
}
