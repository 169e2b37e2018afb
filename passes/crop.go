package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
)

// Crop keeps a rectangle of the picture, exactly.
type Crop struct {
	Rect Opt[image.Rectangle]
}

// Declare implements [Declared].
func (e *Crop) Declare(d *Declaration) {
	d.Effect("crop", "Keeps a rectangle of the picture.", "crop=8/4/16/9")
	d.Rect(&e.Rect, "rect", 0, compute.MaxSide, "x/y/width/height, in pixels from the top left")
	d.Derived("none")
	d.Require(!e.Rect.Value().Empty(), "give x/y/width/height, with a width and a height above 0, as in crop=40/40/200/120")
}

// Add implements [Effect].
func (e Crop) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	r, size, rest := e.Rect.Value(), img.Size(), e.Rect.Remainder()
	exact := compute.Framing{
		Origin: mgl64.Vec2{float64(r.Min.X) + float64(rest[0]), float64(r.Min.Y) + float64(rest[1])},
		Size:   mgl64.Vec2{float64(r.Dx()) + float64(rest[2]), float64(r.Dy()) + float64(rest[3])},
	}
	switch overhang := image.Pt(max(r.Max.X-size.X, 0), max(r.Max.Y-size.Y, 0)); {
	case max(overhang.X, overhang.Y) <= roundingSlack(e.Rect):
		// Shift the rectangle before clipping it, so that a pan keeps its size.
		r = r.Sub(overhang).Intersect(image.Rectangle{Max: size})
	case !g.AnySize():
		g.Fail(Invalidf("crop: %d/%d/%d/%d leaves the picture, which is %dx%d",
			r.Min.X, r.Min.Y, r.Dx(), r.Dy(), size.X, size.Y))
	}
	if e.Rect.Keyed() {
		r = r.Sub(image.Pt(0, oddRowOfFields(img, r.Min.Y)))
	}
	return g.Crop("crop", img, r, exact)
}

// oddRowOfFields is 1 if a row of an interlaced picture is odd. An animated move keeps to even rows, since
// a video cannot change its order of fields from frame to frame.
func oddRowOfFields(img compute.Image, row int) int {
	if img.Fields() == compute.Progressive {
		return 0
	}
	return row & 1
}

// roundingSlack is how many pixels a size or an edge may miss the picture's by, and be clamped to it.
// Between keyframes the two are rounded separately, so they can cross although every key fits.
func roundingSlack[T comparable](o Opt[T]) int {
	if o.Interpolated() {
		return 2
	}
	return 0
}
