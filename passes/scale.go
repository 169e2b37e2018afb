package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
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

func (e *Scale) declare(d *declaration) {
	d.effect("scale", "Resizes the picture.", "scale=width=160:filter=nearest")
	d.integer(&e.Width, "width", 0, 1, 32768, "in pixels")
	d.derived("keeps the aspect")
	d.integer(&e.Height, "height", 0, 1, 32768, "in pixels")
	d.derived("keeps the aspect")
	choice(d, &e.Filter, "filter", scaleFilters, "bicubic is Catmull-Rom, widened when reducing")
	d.require(e.Width.set || e.Height.set, "give a width, a height or both, as in scale=width=1280")
}

// Add implements [Effect].
func (e Scale) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) {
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

	var pass compute.Pass
	switch e.Filter {
	case Nearest:
		pass = tapsPass(g, "scale", img, size, mapping{from.Mul(2), from, size.Mul(2)})
	case Bilinear:
		pass = resamplePass(g, "scale", g.Premultiplied(img, compute.Working), size)
	default:
		// The first axis is halved, so that its overshoot stays within a half float.
		first := bicubicPass(g, "scale.x", g.Premultiplied(img, compute.Working), across, size.X, 0.5)
		first.Signed = true
		pass = bicubicPass(g, "scale.y", g.Dispatch(first), down, size.Y, 2)
	}
	pass.Resizes = true
	return g.Dispatch(pass)
}

func bicubicPass(g *compute.Graph, name string, img compute.Image, a axis, length int, gain float32) compute.Pass {
	pass := compute.Pass{
		Name: name, Kernel: spirv.Builtin("bicubic"), Reads: [4]compute.Image{img}, Size: a.point(length, (1 - a).of(img.Size())),
		Constants: [8]uint32{1, uint32(a)}, Args: g.Args(gain), Rereads: true, Resizes: true,
	}
	// Mesa 22 ends an invocation's loops after 65,535 turns, so one that reduces
	// this much makes a single pixel.
	if a.of(img.Size()) > 256*length {
		pass.Group, pass.Tile = image.Pt(8, 8), image.Pt(8, 8)
	}
	return pass
}
