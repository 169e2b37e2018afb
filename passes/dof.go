package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// DOF is depth of field. A point at depth d gets a circle of confusion whose radius is
// Aperture · min(|1 − Focus/d|, 1) of the height. It works in linear light and
// needs [DepthInput].
type DOF struct {
	Focus    Opt[float64] // in depth's units; default 1
	Aperture Opt[float64] // 0..0.1, default 0.02
}

// Declare implements [Declared].
func (e *DOF) Declare(d *Declaration) {
	d.Effect("dof", "Blurs what is out of focus, and turns highlights into discs. Needs the input depth.",
		"dof=focus=3:aperture=0.025")
	d.Number(&e.Focus, "focus", 1, 0, 65504, "the depth that stays sharp")
	d.Number(&e.Aperture, "aperture", 0.02, 0, maxAperture, "the radius of the blur at infinity, as a share of the height")
}

const maxAperture = 0.1

// BLOCK and ROWS of coc.glsl.
const dofTile, dofRows = 8, 4

// dofStrip is how many downsampled rows one invocation upsamples.
var dofStrip = compute.NewKnob("dof.strip", 4, 16, 2, 8)

// maxGatherRadius is the largest circle of confusion that is gathered, in texels. Every texel
// in it is read, so bokeh has no noise. For larger ones the picture is downsampled first.
const maxGatherRadius = 10

// Add implements [Effect].
func (e DOF) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Aperture.Value() == 0 && !staysOn(g, img, DepthInput) {
		return g.Unchanged("dof", img)
	}
	depth := e.focusedDepth(g, img)
	img = g.Premultiplied(img, compute.Linear)
	size := img.Size()
	radius := e.Aperture.Value() * float64(size.Y)
	aspect := screenAspect(img)
	f := max(int(math.Ceil(radius/min(aspect, 1)/maxGatherRadius)), 1)
	small, strip := ceilDiv(size, f), g.Knob(dofStrip)
	withLens := func(n compute.Node) compute.Node {
		return n.Set("focusDepth", e.Focus.Value()).Set("maxCoC", radius/float64(f)).Set("factor", float64(f)).
			Set("strip", float64(strip)).Set("pixelAspect", aspect).Set("inverseAspect", 1/aspect)
	}
	colors, cocs := compute.Result{Size: small, Unclamped: true}, compute.Result{Size: small, Data: spirv.RG32F}
	isHeavy := f > 16 || g.AnyValues() && maxAperture*float64(maxHeight(g, img))/min(aspect, 1) > 16*maxGatherRadius
	n := onePixelEachIf(isHeavy, withLens(kernelOn(g, "dof.reduce", "dof/split", img))).Read("depth", depth)
	far, farCoC := n.Write(target, colors), n.Write("farCoC", cocs)
	near, nearCoC := n.Write("nearColors", colors), n.Write("nearCoC", cocs)

	tileMax := withLens(kernelOn(g, "dof.widest", "dof/maxcoc", nearCoC)).
		Write(target, compute.Result{Size: ceilDiv(small, dofTile), Data: spirv.R32F})
	dilated := withLens(kernelOn(g, "dof.nearby", "dof/maxcoc", tileMax)).Constant("DILATE", 1).Write(target, likeSource)
	columns := image.Pt(small.X, ceilDiv(small, dofRows).Y)
	n = withLens(kernelOn(g, "dof.near", "dof/near", near)).Read("cocs", nearCoC).Read("dilatedCoC", dilated).Grid(columns)
	near, coverage := n.Write(target, colors), n.Write("nearCoverage", compute.Result{Size: small, Data: spirv.R32F})
	far = withLens(kernelOn(g, "dof.far", "dof/far", far)).Read("cocs", farCoC).
		Read("nearCoverage", coverage).Grid(columns).Write(target, colors)
	return withLens(axisY.along(g, "dof.combine", "dof/composite", img, strip)).Grid(image.Pt(size.X, small.Y)).
		Read("depth", depth).Read("far", far).Read("near", near).Read("nearCoverage", coverage).Write(target, likeSource)
}

var dofDepthStrip = compute.NewKnob("dof.depth.strip", 4, 64, 2, 8)

// focusedDepth returns the depth that sets each pixel's blur. It is dilated at its own size, which after an upscaling
// [TAA] is smaller than the picture's. What is out of focus is dilated only if jitter would make its edge shimmer.
func (e DOF) focusedDepth(g *compute.Graph, img compute.Image) compute.Image {
	depth, blur := g.Depth(DepthInput), e.Aperture.Value()*float64(img.Size().Y)
	if g.Has(taaMotion) {
		depth, blur = heldDepth(g, g.Follow(depth, g.Signed(taaMotion)), img), 0
	} else {
		depth = g.Follow(depth, img)
	}
	strip := g.Knob(dofDepthStrip)
	depth = axisY.along(g, "dof.dilate", "dof/depth", depth, strip).
		Set("strip", float64(strip)).Set("focus", e.Focus.Value()).Set("blur", blur).Write(target, likeDepth)
	return resampleTo(g, "dof.depth", g.Follow(depth, img), img)
}

// likeDepth is the result of a pass whose source is depth, which has a wider range than other data.
var likeDepth = compute.Result{Unclamped: true}

// heldDepth steadies the jittered depth of a picture that has been through [TAA].
func heldDepth(g *compute.Graph, depth, img compute.Image) compute.Image {
	lives := compute.Result{Size: depth.Size(), Data: spirv.RGBA16F}
	history := g.HistoryOf("dof.depth", lives)
	scale := min(max(1/(g.Placement(img).Down.Len()*float64(depth.Size().Y)), 1), maxTAAScale)
	n := kernelOn(g, "dof.hold", "dof/hold", depth).Read("motion", g.Motion(taaMotion, depth)).
		Read("history", history.Previous).Set("decay", decayOver(jitterCycle(scale)))
	held := n.Write(target, likeDepth)
	g.Remember(history, n.Write("nextHistory", lives))
	return held
}

// ceilDiv is size/d, rounded up.
func ceilDiv(size image.Point, d int) image.Point { return size.Add(image.Pt(d-1, d-1)).Div(d) }
