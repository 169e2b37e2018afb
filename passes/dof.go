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

// Declare implements [Declared].
func (e *DOF) Declare(d *Declaration) {
	d.Effect("dof", "Blurs what is out of focus, and turns highlights into discs. Needs the input depth.", "dof=focus=3:aperture=0.025")
	d.Number(&e.Focus, "focus", 1, 0, 65504, "the depth that stays sharp")
	d.Number(&e.Aperture, "aperture", 0.02, 0, 0.1, "the radius of the blur at infinity, as a share of the height")
}

// BLOCK and ROWS of coc.glsl.
const lensBlock, lensRows = 8, 4

// lensStrip is the small rows that one invocation enlarges.
var lensStrip = compute.NewKnob("dof.strip", 4, 16, 2, 8)

// widestCircle is the most texels that a disc is gathered over, from its centre.
// Every one is read, so discs have no noise; wider ones shrink the picture first.
const widestCircle = 10

// Add implements [Effect].
func (e DOF) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) || e.Aperture.Value() == 0 && g.Optimized() {
		return img
	}
	depth := fittedDepth(g, "dof.depth", img)
	img = g.Premultiplied(img, compute.Linear)
	size := img.Size()
	radius := e.Aperture.Value() * float64(size.Y)
	aspect := screenAspect(img)
	f := max(int(math.Ceil(radius/min(aspect, 1)/widestCircle)), 1)
	small, strip := covering(size, f), g.Knob(lensStrip)
	lens := func(n compute.Node) compute.Node {
		return n.Set("focusDepth", e.Focus.Value()).Set("maxCoC", radius/float64(f)).Set("factor", float64(f)).
			Set("strip", float64(strip)).Set("pixelAspect", aspect).Set("inverseAspect", 1/aspect)
	}
	colors, discs := compute.Result{Size: small, Unclamped: true}, compute.Result{Size: small, Data: spirv.RG32F}
	n := singlyIf(f > 16, lens(kernelOn(g, "dof.reduce", "dof/split", img))).Read("depth", depth)
	far, farDiscs, near, nearDiscs := n.Write(target, colors), n.Write("farCoC", discs), n.Write("nearColors", colors), n.Write("nearCoC", discs)

	widest := lens(kernelOn(g, "dof.widest", "dof/maxcoc", nearDiscs)).Write(target, compute.Result{Size: covering(small, lensBlock), Data: spirv.R32F})
	nearby := lens(kernelOn(g, "dof.nearby", "dof/maxcoc", widest)).Constant("DILATE", 1).Write(target, same)
	columns := image.Pt(small.X, covering(small, lensRows).Y)
	n = lens(kernelOn(g, "dof.near", "dof/near", near)).Read("cocs", nearDiscs).Read("dilatedCoC", nearby).Grid(columns)
	near, covers := n.Write(target, colors), n.Write("nearCoverage", compute.Result{Size: small, Data: spirv.R32F})
	far = lens(kernelOn(g, "dof.far", "dof/far", far)).Read("cocs", farDiscs).Read("nearCoverage", covers).Grid(columns).Write(target, colors)
	return lens(down.along(g, "dof.combine", "dof/composite", img, strip)).Grid(image.Pt(size.X, small.Y)).
		Read("depth", depth).Read("far", far).Read("near", near).Read("nearCoverage", covers).Write(target, same)
}

// covering is size/d, rounded up.
func covering(size image.Point, d int) image.Point { return size.Add(image.Pt(d-1, d-1)).Div(d) }
