package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// DOF is depth of field. A point at depth d becomes a disc whose radius is
// Aperture · min(|1 − Focus/d|, 1) of the height. It works in linear light and
// needs [DepthInput].
type DOF struct {
	Focus    Opt[float64] // in depth's units; default 1
	Aperture Opt[float64] // 0..0.1, default 0.02
}

// Declare implements [Declared].
func (e *DOF) Declare(d *Declaration) {
	d.Effect("dof", "Blurs what is out of focus, and turns highlights into discs. Needs the input depth.", "dof=focus=3:aperture=0.025")
	d.Number(&e.Focus, "focus", 1, 0, 65504, "the depth that stays sharp")
	d.Number(&e.Aperture, "aperture", 0.02, 0, 0.1, "the radius of the blur at infinity, as a share of the height")
}

// lensBlock is the small texels a side that share a widest near circle.
const lensBlock = 8

// widestCircle is the most texels that a disc is gathered over, from its centre.
// Every one is read, so discs have no noise; wider ones shrink the picture first.
const widestCircle = 10

// Add implements [Effect].
func (e DOF) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) || e.Aperture.value == 0 && g.Optimized() {
		return img
	}
	depth := fitted(g, "dof.depth", g.Follow(g.Depth(DepthInput), img), img)
	img = g.Premultiplied(img, compute.Linear)
	size := img.Size()
	radius := e.Aperture.value * float64(size.Y)
	f := max(int(math.Ceil(radius/widestCircle)), 1)
	small := compute.Result{Size: covering(size, f)}
	lens := func(name, kernel string, img compute.Image) compute.Node {
		return kernelOn(g, name, kernel, img).Constant("BLOCK", lensBlock).
			Set("focusDepth", e.Focus.value).Set("largestCircle", radius/float64(f)).Set("factor", float64(f))
	}
	reduce := func(name string, img compute.Image) compute.Node {
		return singlyIf(f > 16, lens(name, "lensreduce", img).Read("depth", depth))
	}
	colors := reduce("dof.colors", img).Write(target, small)
	circles := reduce("dof.circles", depth).Constant("CIRCLES", 1).Write(target, compute.Result{Size: small.Size, Unclamped: true})
	far := lens("dof.far", "lensfar", colors).Read("circles", circles).Write(target, same)
	nearby := lens("dof.nearby", "lensnearby", circles).Write(target, compute.Result{Size: covering(small.Size, lensBlock)})
	cover := lens("dof.cover", "lensnear", circles).Read("circles", circles).Read("nearby", nearby).Write(target, same)
	near := lens("dof.near", "lensnear", colors).Constant("COLOR", 1).Read("circles", circles).Read("nearby", nearby).Read("covers", cover).Write(target, same)
	behind := lens("dof.combine", "lenscombine", img).Read("depth", depth).Read("far", far).Read("covers", cover).Write(target, same)
	return adding(g, "dof.add", near, 1).Inline().Map(behind, compute.FiltersAlpha)
}

// covering is size/d, rounded up.
func covering(size image.Point, d int) image.Point { return size.Add(image.Pt(d-1, d-1)).Div(d) }
