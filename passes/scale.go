package passes

import (
	"cmp"
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Scale resizes the picture. With one side set, the other keeps the aspect.
type Scale struct {
	Width, Height Opt[int]
	Filter        ScaleFilter
	Fit           Fit
	Anchor        Anchor // of what Cover keeps
}

// Fit is what [Scale] does where the new size has another shape.
type Fit uint8

// The fits.
const (
	Stretch Fit = iota
	Contain     // keeps the shape, within the size
	Cover       // keeps the shape, and crops to the size
)

var fits = []string{Stretch: "stretch", Contain: "contain", Cover: "cover"}

// ScaleFilter is how [Scale] makes a new pixel.
type ScaleFilter uint8

// The filters.
const (
	Bicubic  ScaleFilter = iota // Catmull-Rom, widened when reducing
	Bilinear                    // one sample at the pixel's centre
	Nearest
	Lanczos // of three lobes, widened when reducing
)

var scaleFilters = []string{Bicubic: "bicubic", Bilinear: "bilinear", Nearest: "nearest", Lanczos: "lanczos"}

// Declare implements [Declared].
func (e *Scale) Declare(d *Declaration) {
	d.Effect("scale", "Resizes the picture.", "scale=width=160:filter=nearest")
	d.Integer(&e.Width, "width", 0, 1, 32768, "in pixels")
	d.Derived("keeps the aspect")
	d.Integer(&e.Height, "height", 0, 1, 32768, "in pixels")
	d.Derived("keeps the aspect")
	Choose(d, &e.Filter, "filter", scaleFilters, "bicubic is Catmull-Rom; it and lanczos are widened when reducing")
	Choose(d, &e.Fit, "fit", fits, "contain keeps the shape within the size, and cover keeps it and crops to the size")
	Choose(d, &e.Anchor, "anchor", anchors, "the part that cover keeps")
	d.Require(e.Width.IsSet() || e.Height.IsSet(), "give a width, a height or both, as in scale=width=1280")
}

// Add implements [Effect].
func (e Scale) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	shown := g.Framing(img)
	size := e.sizeFor(img, shown)
	aspect := e.aspectFor(img, size)
	if kept := image.Pt(cmp.Or(e.Width.Value(), size.X), cmp.Or(e.Height.Value(), size.Y)); e.Fit == Cover {
		shown, size = partOf(shown, size, image.Rectangle{Max: kept}.Add(e.Anchor.corner(size, kept))), kept
	}
	return resize{"scale", e.Filter, shown, size}.add(g, img).WithPixelAspect(aspect)
}

// partOf returns what lies under a rectangle, where a framing is stretched to some size.
func partOf(f compute.Framing, size image.Point, r image.Rectangle) compute.Framing {
	for _, a := range [...]axis{axisX, axisY} {
		if a.of(r.Size()) != a.of(size) {
			step := f.Size[a] / float64(a.of(size))
			f.Origin[a], f.Size[a] = f.Origin[a]+step*float64(a.of(r.Min)), step*float64(a.of(r.Size()))
		}
	}
	return f
}

// sizeFor is the size before any crop.
func (e Scale) sizeFor(img compute.Image, shown compute.Framing) image.Point {
	w, h := shown.Size[0], shown.Size[1]
	if e.Fit != Stretch {
		w *= img.PixelAspect()
	}
	wide, tall := float64(e.Width.Value())/w, float64(e.Height.Value())/h
	switch {
	case !e.Width.IsSet(), e.Height.IsSet() && (e.Fit == Contain && tall < wide || e.Fit == Cover && tall > wide):
		return image.Pt(roundSize(w*tall), e.Height.Value())
	case !e.Height.IsSet(), e.Fit != Stretch:
		return image.Pt(e.Width.Value(), roundSize(h*wide))
	}
	return image.Pt(e.Width.Value(), e.Height.Value())
}

// aspectFor keeps the shape in which an anamorphic picture is shown. Square pixels stay
// square, and so do others where both sides are scaled alike, to the nearest pixel.
func (e Scale) aspectFor(img compute.Image, to image.Point) float64 {
	from, aspect := img.Size(), img.PixelAspect()
	switch skew := from.X*to.Y - from.Y*to.X; {
	case e.Fit != Stretch:
		return 1
	case aspect == 1 || 2*max(skew, -skew) <= max(from.X, from.Y):
		return aspect
	}
	return aspect * float64(from.X*to.Y) / float64(from.Y*to.X)
}
