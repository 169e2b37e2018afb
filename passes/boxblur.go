package passes

import "github.com/vkfx/vkfx/compute"

// BoxBlur is the mean of the (2 Radius + 1)² pixels around each pixel.
type BoxBlur struct {
	Radius Opt[int] // 0..256, default 1
}

func (e *BoxBlur) declare(d *declaration) {
	d.effect("boxblur", "Takes the mean of a square around each pixel.", "boxblur=6")
	d.integer(&e.Radius, "radius", 1, 0, 256, "from the centre to a side, in pixels")
}

// widestWeightedBox is the radius past which a running sum is the faster.
const widestWeightedBox = 12

// Add implements [Effect].
func (e BoxBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	e.declare(&d)
	radius := e.Radius.value
	if !d.ok(g) || radius == 0 && g.Optimized() {
		return img
	}
	img = g.Premultiplied(img, compute.Working)
	for i, name := range (axisNames{"boxblur.x", "boxblur.y"}) {
		a := axis(i)
		if radius <= widestWeightedBox {
			img = convolve(g, name, img, a, radius, func(int) float64 { return 1 })
			continue
		}
		strip := tuned(g).boxStrip[a]
		pass := a.along(g, name, "box", img, strip)
		pass.Constants[1], pass.Args = 1, g.Args(float32(strip), float32(radius))
		img = g.Dispatch(pass)
	}
	return img
}
