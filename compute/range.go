package compute

import (
	"slices"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
)

// The top of an effect's range. Once a graph has read 32-bit floats it holds a sun, and
// its cube is still finite.
const (
	largestConstant           = "LARGEST" // of common.glsl, where it is that of halves
	largestID                 = 1007      // among those that vkfx.glsl keeps from users' shaders
	largestHalf, largestFloat = 65504, 1e10
)

// setRange raises the top of a built-in shader's range, unless its node has set that.
func (d *pendingNode) setRange() {
	if !d.graph.hasFloat32 || slices.ContainsFunc(d.Constants, func(c spv.Constant) bool { return c.ID == largestID }) {
		return
	}
	if c, ok := d.Shader.Constant(largestConstant); ok && c.ID == largestID || d.Emissive {
		d.setConstant(largestID, spv.Float.Bits(largestFloat))
	}
}

const clampShader = "ops/clamp"

func (g *Graph) clamping(img Image) Node {
	return g.stepNode(&colorstate.Step{Op: colorstate.Clamp, Name: "clamp", From: img.state})
}

// clamp brings values that may be anything into the range of an effect.
func (g *Graph) clamp(img Image) Image { return g.clamping(img).Map(img, KeepsAlpha) }

// clampToHalves is clamp with the range of halves, whatever the graph has read.
func (g *Graph) clampToHalves(img Image) Image {
	return g.clamping(img).Constant(largestConstant, largestHalf).Map(img, KeepsAlpha)
}

// clampFinite is clamp for a pass's result that holds no NaN. It is part of that pass, and so has no name.
func (g *Graph) clampFinite(img Image) Image {
	return g.inline("", clampShader).Constant("MAY_BE_NAN", 0).Constant("COVERAGE", truth(!img.holdsAlpha)).
		Constant("OPAQUE", truth(img.Opaque() && !img.holdsAlpha)).Map(img, KeepsAlpha)
}

// beforeInputClamp returns a picture without its last node, if it is an input of floats that has only been
// moved and then clamped. A copy of such a picture keeps its negative values.
func (g *Graph) beforeInputClamp(img Image) (_ Image, found bool) {
	n := g.at(img.node)
	if img.state.IsData() || n.Kind != plan.OperationNode || n.Shader.Name != clampShader || !n.Shader.Builtin {
		return img, false
	}
	from := g.at(n.From)
	for from.Move.Moves {
		from = g.at(from.From)
	}
	img.node = n.From
	return img, from.Kind == plan.InputNode && pixel.Describe(from.Port.Layout.Format).Float
}
