package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Within keeps a chain's result so far inside a rectangle, or else inside
// [MaskInput], and restores what the chain began with outside it.
type Within struct {
	Rect    Opt[mgl32.Vec4] // x, y, width and height, in pixels
	Feather Opt[float64]    // 0..0.5 of the height, default 0
	Invert  bool
}

// Declare implements [Declared].
func (e *Within) Declare(d *Declaration) {
	d.Effect("within", "Keeps the chain's result so far inside a rectangle or the input mask, and restores the original outside.",
		"gaussian=12,within=rect=40/40/200/120")
	parameter(d, &rectangleType, &e.Rect, "rect", mgl32.Vec4{}, -65536, 65536, "x/y/width/height, in pixels from the top left")
	d.Derived("the input mask")
	d.Number(&e.Feather, "feather", 0, 0, 0.5, "softens the border, as a share of the height; a rectangle's fades outwards")
	d.Toggle(&e.Invert, "invert", "1 keeps the result outside instead")
	d.Require(!e.Rect.set || e.Rect.value[2] > 0 && e.Rect.value[3] > 0, "rect is x/y/width/height, with a width and a height above 0")
}

// Add implements [Effect]. Outside a chain, the original is the input [compute.Color].
func (e Within) Add(g *compute.Graph, img compute.Image) compute.Image {
	return e.restore(g, img, g.Input(compute.Color))
}

func (e Within) restore(g *compute.Graph, img, original compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	img, original = g.Premultiplied(img, compute.Working), g.Premultiplied(g.Follow(g.Matched(original, img), img), compute.Working)
	feather := e.Feather.value * float64(img.Size().Y)
	// The result's share is base + gain · inside.
	base := flag(e.Invert)
	gain := 1 - 2*base
	if r := e.Rect.value; e.Rect.set {
		return builtin(g, "within", "ops/within").Read(other, original).
			Set("topLeft", float64(r[0]), float64(r[1])).Set("bottomRight", float64(r[0]+r[2]), float64(r[1]+r[3])).
			Set("base", base).Set("gain", gain).Set("steepness", 1/max(feather, 1e-3)).Map(img, mixedWith(original))
	}

	mask, radius := g.Follow(g.Data(MaskInput), img), min(int(feather)+1, maxRadius)
	if classes := classesFor(g, "within", float64(radius)); feather > 0 {
		mask = gaussianBlur(g, fitted(g, "within.mask", mask, img), min(feather/3, maxSigma), radius, classes)
	}
	masking := func(name string, base, gain float64) compute.Node {
		return builtin(g, name, "ops/mask").Read(other, mask).Set("base", base).Set("gain", gain)
	}
	outside := masking("within.outside", 1-base, -gain).Map(resample(g, "within.original", original, img.Size()), compute.FiltersAlpha)
	inside := masking("within.inside", base, gain).Inline().Map(img, compute.FiltersAlpha)
	return adding(g, "within", outside, 1).Map(inside, compute.FiltersAlpha)
}
