package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Crop keeps a rectangle of the picture, exactly.
type Crop struct {
	Rect Opt[image.Rectangle]
}

// Declare implements [Declared].
func (e *Crop) Declare(d *Declaration) {
	d.Effect("crop", "Keeps a rectangle of the picture.", "crop=8/4/16/9")
	parameter(d, &pixelRectType, &e.Rect, "rect", image.Rectangle{}, 0, compute.MaxSide, "x/y/width/height, in pixels from the top left")
	d.Derived("none")
	d.Require(!e.Rect.value.Empty(), "give x/y/width/height, with a width and a height above 0, as in crop=40/40/200/120")
}

// Add implements [Effect].
func (e Crop) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	r, size := e.Rect.value, img.Size()
	switch overhang := image.Pt(max(r.Max.X-size.X, 0), max(r.Max.Y-size.Y, 0)); {
	case max(overhang.X, overhang.Y) <= e.Rect.slack():
		// It is moved before it is cut, so that a pan keeps its size.
		r = r.Sub(overhang).Intersect(image.Rectangle{Max: size})
	case !g.AnySize():
		g.Fail(invalidf("crop: %s leaves the picture, which is %dx%d", pixelRectType.format(r), size.X, size.Y))
	}
	return g.Move("crop", img, showing(r))
}
