package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// DOF is depth of field. A point at depth d becomes a disc whose radius is
// Aperture · min(|1 − Focus/d|, 1) of the height. It works in linear light and
// needs [DepthInput].
type DOF struct {
	Focus    Opt[float64] // in depth's units; default 1
	Aperture Opt[float64] // 0..0.1, default 0.02
}

func (e *DOF) declare(d *declaration) {
	d.effect("dof", "Blurs what is out of focus, and turns highlights into discs. Needs the input depth.", "dof=focus=3:aperture=0.025")
	d.number(&e.Focus, "focus", 1, 0, 65504, "the depth that stays sharp")
	d.number(&e.Aperture, "aperture", 0.02, 0, 0.1, "the radius of the blur at infinity, as a share of the height")
}

// The stages of lens.comp.
const (
	lensColors = iota
	lensCircles
	lensFar
	lensCover
	lensNear
	lensCombine
	lensNearby

	lensBlock = 8
)

// widestCircle is the most texels that a disc is gathered over, from its centre.
// Every one is read, so discs have no noise; wider ones shrink the picture first.
const widestCircle = 10

// Add implements [Effect].
func (e DOF) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || e.Aperture.value == 0 && g.Optimized() {
		return img
	}
	depth := fitted(g, "dof.depth", g.Depth(DepthInput), img)
	img = g.Premultiplied(img, compute.Linear)
	size := img.Size()
	radius := e.Aperture.value * float64(size.Y)
	f := max(int(math.Ceil(radius/widestCircle)), 1)
	small := image.Pt((size.X+f-1)/f, (size.Y+f-1)/f)
	args := g.Args(float32(e.Focus.value), float32(radius/float64(f)), float32(f))
	run := func(name string, stage uint32, size image.Point, reads [4]compute.Image) compute.Image {
		pass := compute.Pass{
			Name: name, Kernel: spirv.Builtin("lens"), Reads: reads, Size: size, Args: args,
			Constants: [8]uint32{1, stage}, Signed: stage == lensCircles,
		}
		// Mesa 22 ends an invocation's loops after 65,535 turns, so one that reads
		// this much makes a single pixel.
		if f > 16 && stage <= lensCircles {
			pass.Group, pass.Tile = image.Pt(8, 8), image.Pt(8, 8)
		}
		return g.Dispatch(pass)
	}
	colors := run("dof.colors", lensColors, small, [4]compute.Image{img, depth})
	circles := run("dof.circles", lensCircles, small, [4]compute.Image{depth, depth})
	far := run("dof.far", lensFar, small, [4]compute.Image{colors, circles})
	nearby := run("dof.nearby", lensNearby, image.Pt((small.X+lensBlock-1)/lensBlock, (small.Y+lensBlock-1)/lensBlock), [4]compute.Image{circles, circles})
	cover := run("dof.cover", lensCover, small, [4]compute.Image{nearby, circles})
	near := run("dof.near", lensNear, small, [4]compute.Image{colors, circles, cover, nearby})
	behind := run("dof.combine", lensCombine, size, [4]compute.Image{img, depth, far, cover})
	return g.Map(behind, compute.Pixel{Name: "dof.add", Op: spirv.OpAdd, Args: [16]float32{1}, With: near, Inline: true})
}
