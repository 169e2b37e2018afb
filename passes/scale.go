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
	size := e.sizeFor(img)
	img = e.resized(g, img, size).WithPixelAspect(e.aspectFor(img, size))
	if kept := image.Pt(cmp.Or(e.Width.Value(), size.X), cmp.Or(e.Height.Value(), size.Y)); e.Fit == Cover && kept != size {
		return g.Move("scale.crop", img, viewOf(image.Rectangle{Max: kept}.Add(e.Anchor.corner(size, kept))))
	}
	return img
}

// sizeFor is the size before any crop.
func (e Scale) sizeFor(img compute.Image) image.Point {
	w, h := float64(img.Size().X), float64(img.Size().Y)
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

func (e Scale) resized(g *compute.Graph, img compute.Image, size image.Point) compute.Image {
	from, result := img.Size(), compute.Result{Size: size, Alpha: compute.KeepsAlpha}
	switch {
	case size == from && g.Optimized() && !dynamicResolution(g):
		return img
	case e.Filter == Nearest:
		return sumTaps(g, "scale", img.CancelUnpremultiply(), result, mapping{from.Mul(2), from, size.Mul(2)})
	case e.Filter == Bilinear:
		return sumTaps(g, "scale", g.Premultiplied(img, compute.Working), result, centres(from, size), tap{weight: 1})
	}
	// The first axis is halved, so that its overshoot stays within a half float.
	wide := compute.Result{Size: image.Pt(size.X, from.Y), Alpha: compute.KeepsAlpha, Unclamped: true}
	img = e.along(g, "scale.x", g.Premultiplied(img, compute.Working), axisX, wide, 0.5)
	return e.along(g, "scale.y", img, axisY, result, 2)
}

func (e Scale) along(g *compute.Graph, name string, img compute.Image, a axis,
	r compute.Result, gain float64) compute.Image {
	n := resizeNode(g, name, img, a, r.Size).Constant("LOBES", 2+oneIf(e.Filter == Lanczos))
	return n.Constant("TAMED", oneIf(g.HighRange(img))).Set("gain", gain).Write(target, r)
}

// resizeNode begins a pass that brings one axis of img to a size.
func resizeNode(g *compute.Graph, name string, img compute.Image, a axis, size image.Point) compute.Node {
	return onePixelEachIf(a.of(img.Size()) > 128*a.of(size), filter(g, name, "resize", img).Constant("AXIS", float64(a)))
}
