package passes

import "github.com/vkfx/vkfx/compute"

// BoxBlur is the mean of the (2 Radius + 1)² pixels around each pixel.
type BoxBlur struct {
	Radius Opt[int] // 0..256, default 1
}

// Declare implements [Declared].
func (e *BoxBlur) Declare(d *Declaration) {
	d.Effect("boxblur", "Takes the mean of a square around each pixel.", "boxblur=6")
	d.Integer(&e.Radius, "radius", 1, 0, 256, "from the centre to a side, in pixels")
}

// maxWeightedBox is the radius past which a running sum is the faster.
const maxWeightedBox = 12

var boxStrip = axisKnobs{compute.NewKnob("boxblur.strip.x", 128, 2048, 64, 512),
	compute.NewKnob("boxblur.strip.y", 128, 1152, 64, 512)}

// Add implements [Effect].
func (e BoxBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	e.Declare(&d)
	radius := e.Radius.Value()
	classes := classesFor(g, "boxblur", float64(radius))
	if !d.OK(g) || radius == 0 && g.Optimized() {
		return img
	}
	img = g.Premultiplied(img, compute.Working)
	names := axisNames{"boxblur.x", "boxblur.y"}
	if radius <= maxWeightedBox || fitsOneDispatch(g, radius) {
		return convolve(g, "boxblur", names, img, radius, classes, func(int) float64 { return 1 })
	}
	for i, name := range names {
		a := axis(i)
		strip := g.Knob(boxStrip[a])
		img = a.along(g, name, "boxblur", img, strip).Set("strip", float64(strip)).
			Set("radius", float64(radius)).Write(target, likeSource)
	}
	return img
}
