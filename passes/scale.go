package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// Scale resizes the picture. With one side set, the other keeps the aspect.
type Scale struct {
	Width, Height Opt[int]
	Filter        ScaleFilter
}

// ScaleFilter is how [Scale] makes a new pixel.
type ScaleFilter uint8

// The filters.
const (
	Bicubic  ScaleFilter = iota // Catmull-Rom, widened when reducing
	Bilinear                    // one sample at the pixel's centre
	Nearest
)

var scaleFilters = []string{Bicubic: "bicubic", Bilinear: "bilinear", Nearest: "nearest"}

// Declare implements [Declared].
func (e *Scale) Declare(d *Declaration) {
	d.Effect("scale", "Resizes the picture.", "scale=width=160:filter=nearest")
	d.Integer(&e.Width, "width", 0, 1, 32768, "in pixels")
	d.Derived("keeps the aspect")
	d.Integer(&e.Height, "height", 0, 1, 32768, "in pixels")
	d.Derived("keeps the aspect")
	Choose(d, &e.Filter, "filter", scaleFilters, "bicubic is Catmull-Rom, widened when reducing")
	d.Require(e.Width.set || e.Height.set, "give a width, a height or both, as in scale=width=1280")
}

// Add implements [Effect].
func (e Scale) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	from, size := img.Size(), image.Pt(e.Width.value, e.Height.value)
	if !e.Width.set {
		size.X = max(int(math.Round(float64(from.X*size.Y)/float64(from.Y))), 1)
	} else if !e.Height.set {
		size.Y = max(int(math.Round(float64(from.Y*size.X)/float64(from.X))), 1)
	}
	if size == from && g.Optimized() {
		return img
	}

	result := compute.Result{Size: size, Alpha: compute.KeepsAlpha}
	switch e.Filter {
	case Nearest:
		return sumTaps(g, "scale", img.Settled(), result, mapping{from.Mul(2), from, size.Mul(2)})
	case Bilinear:
		return sumTaps(g, "scale", g.Premultiplied(img, compute.Working), result, centres(from, size), tap{weight: 1})
	}
	// The first axis is halved, so that its overshoot stays within a half float.
	wide := compute.Result{Size: image.Pt(size.X, from.Y), Alpha: compute.KeepsAlpha, Unclamped: true}
	return bicubic(g, "scale.y", bicubic(g, "scale.x", g.Premultiplied(img, compute.Working), across, wide, 0.5), down, result, 2)
}

func bicubic(g *compute.Graph, name string, img compute.Image, a axis, r compute.Result, gain float64) compute.Image {
	n := filter(g, name, "bicubic", img).Constant("AXIS", float64(a)).Set("gain", gain)
	return singlyIf(a.of(img.Size()) > 256*a.of(r.Size), n).Write(target, r)
}
