package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// Within keeps a chain's result so far inside a rectangle, or else inside
// [MaskInput], and restores what the chain began with outside it.
type Within struct {
	Rect    Opt[mgl32.Vec4] // x, y, width and height, in pixels
	Feather Opt[float64]    // 0..0.5 of the height, default 0
	Invert  bool
}

func (e *Within) declare(d *declaration) {
	d.effect("within", "Keeps the chain's result so far inside a rectangle or the input mask, and restores the original outside.",
		"gaussian=12,within=rect=40/40/200/120")
	parameter(d, &rectangleType, &e.Rect, "rect", mgl32.Vec4{}, -65536, 65536, "x/y/width/height, in pixels from the top left")
	d.derived("the input mask")
	d.number(&e.Feather, "feather", 0, 0, 0.5, "softens the border, as a share of the height; a rectangle's fades outwards")
	d.toggle(&e.Invert, "invert", "1 keeps the result outside instead")
	d.require(!e.Rect.set || e.Rect.value[2] > 0 && e.Rect.value[3] > 0, "rect is x/y/width/height, with a width and a height above 0")
}

// Add implements [Effect]. Outside a chain, the original is the input [compute.Color].
func (e Within) Add(g *compute.Graph, img compute.Image) compute.Image {
	return e.restore(g, img, g.Input(compute.Color))
}

func (e Within) restore(g *compute.Graph, img, original compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) {
		return img
	}
	img, original = g.Premultiplied(img, compute.Working), g.Premultiplied(original, compute.Working)
	feather := e.Feather.value * float64(img.Size().Y)
	// The result's share is base + gain · inside.
	base := float32(flag(e.Invert))
	gain := 1 - 2*base
	if r := e.Rect.value; e.Rect.set {
		return g.Map(img, compute.Pixel{
			Name: "within", Op: spirv.OpWithin, With: original,
			Args: [16]float32{r[0], r[1], r[0] + r[2], r[1] + r[3], base, gain, float32(1 / max(feather, 1e-3))},
		})
	}

	mask := g.Data(MaskInput)
	if feather > 0 {
		mask = gaussianBlur(g, fitted(g, "within.mask", mask, img), min(feather/3, maxSigma), int(min(feather, 3*maxSigma))+1)
	}
	outside := g.Map(resample(g, "within.original", original, img.Size()), compute.Pixel{
		Name: "within.outside", Op: spirv.OpMask, With: mask, Args: [16]float32{1 - base, -gain},
	})
	inside := g.Map(img, compute.Pixel{Name: "within.inside", Op: spirv.OpMask, With: mask, Args: [16]float32{base, gain}, Inline: true})
	return g.Map(inside, compute.Pixel{Name: "within", Op: spirv.OpAdd, With: outside, Args: [16]float32{1}})
}
