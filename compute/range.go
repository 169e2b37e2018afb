package compute

import (
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// The top of an effect's range. Once a graph has read 32-bit floats it holds a sun, and
// its cube is still finite.
const (
	largestConstant           = "LARGEST" // of common.glsl, where it is that of halves
	largestHalf, largestFloat = 65504, 1e10
)

// setRange raises the top of a built-in shader's range, unless its node has set that.
func (d *draft) setRange() {
	if !d.graph.bright {
		return
	}
	c, ok := d.Shader.Constant(largestConstant)
	if (ok && c.ID == largestID || d.Glowing) && !slices.ContainsFunc(d.Constants, func(set spv.Constant) bool { return set.ID == largestID }) {
		d.setConstant(largestID, spv.Float.Bits(largestFloat))
	}
}

// largestID is among those that vkfx.glsl keeps from users' shaders.
const largestID = 1007

func (g *Graph) limiting(img Image) Node {
	return g.conversion("clamp", spirv.OpLimit).Constant("COVERAGE", truth(img.alpha != DataAlpha))
}

// limit brings values that may be anything into the range of an effect.
func (g *Graph) limit(img Image) Image { return g.limiting(img).Map(img, KeepsAlpha) }

// limitToHalves is limit with the range of halves, whatever the graph has read.
func (g *Graph) limitToHalves(img Image) Image {
	return g.limiting(img).Constant(largestConstant, largestHalf).Map(img, KeepsAlpha)
}

// clamp is limit for a pass's result that holds no NaN. It is part of that pass, and so has no name.
func (g *Graph) clamp(img Image) Image {
	return g.conversion("", spirv.OpLimit).Constant("MAY_BE_NAN", 0).Constant("COVERAGE", truth(!img.holdsAlpha)).
		Constant("OPAQUE", truth(img.Opaque() && !img.holdsAlpha)).Map(img, KeepsAlpha)
}

// finite keeps every number that floats or halves can hold, whatever its sign.
func (g *Graph) finite(img Image, halves bool) Image {
	return g.inline("clamp", "ops/finite").Constant("HALVES", truth(halves)).Map(img, KeepsAlpha)
}

// isClampedInput reports whether a picture is an input of floats, moved or not, and then clamped.
func (g *Graph) isClampedInput(img Image) bool {
	n := &g.shape.Nodes[img.node]
	from := &g.shape.Nodes[n.From]
	for from.Move.Moves {
		from = &g.shape.Nodes[from.From]
	}
	return img.space != data && n.Kind == plan.OperationNode && n.Shader.Module == spv.Of(spirv.OpLimit.Module()) &&
		from.Kind == plan.InputNode && pixel.Describe(from.Port.Layout.Format).Float
}

// fitFloats readies a picture for an output of floats. One that is still its input is
// copied without the clamp that effects need.
func (g *Graph) fitFloats(img Image, f Format) Image {
	if g.err != nil || img.signed || !pixel.Describe(f).Float {
		return img
	}
	if g.isClampedInput(img) {
		img.node = g.shape.Nodes[img.node].From
		return g.finite(img, f == RGBA16F)
	}
	if g.bright && f == RGBA16F {
		return g.limitToHalves(img)
	}
	return img
}
