package compute

import (
	"slices"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// This file has the operations that a graph adds by itself, in spirv/glsl/ops.

// operandBinding is the second image of a built-in operation.
const operandBinding = "other"

func (g *Graph) inline(name, shader string) Node { return g.Node(name, spirv.Builtin(shader)).Inline() }

// arithmeticPowers is whether the sRGB curve does without pow: see powers.glsl.
var arithmeticPowers = NewKnob("srgb.arithmetic", 0, 1)

// transferConstants are the values of TRANSFER in encodings.glsl.
var transferConstants = map[Transfer]float64{SRGB: 0, Gamma: 1, PQ: 2, HLG: 3}

var stepShaders = map[colorstate.Op]string{
	colorstate.Unpremultiply: "ops/unpremultiply", colorstate.Premultiply: "ops/premultiply",
	colorstate.Decode: "ops/decode", colorstate.Encode: "ops/encode",
	colorstate.Matrix: "ops/matrix", colorstate.SignedMatrix: "ops/matrix",
	colorstate.ToneMapBT2390: "ops/bt2390", colorstate.Levels: "ops/color",
	colorstate.Clamp: clampShader, colorstate.ClampSigned: clampShader, colorstate.ClampOpaque: clampShader,
	colorstate.FiniteHalves:  "ops/finite",
	colorstate.CoverEmission: "ops/coveremission", colorstate.EmissionSurface: "ops/emissionsurface",
}

// stepNode begins the node of one step of img's conversion.
func (g *Graph) stepNode(img Image, s *colorstate.Step) Node {
	if s.Op == colorstate.ToneMapBT2390 && s.From.AutoPeak {
		return g.measuredToneMap(img, s)
	}
	n := g.inline(s.Name, stepShaders[s.Op])
	switch s.Op {
	case colorstate.Decode, colorstate.Encode:
		n.Constant("ARITHMETIC", float64(g.Knob(arithmeticPowers))).Constant("PREMULTIPLIED", truth(s.From.Alpha == Premultiplied))
		n.Constant("TRANSFER", transferConstants[s.From.Transfer]).Set("number", s.From.Parameter())
	case colorstate.Matrix:
		n.Set("matrix", s.Matrix[:]...)
	case colorstate.SignedMatrix:
		n.Set("matrix", s.Matrix[:]...).Constant("SIGNED", 1)
	case colorstate.ToneMapBT2390:
		n.Set("unit", s.Curve.Unit).Set("peak", s.Curve.Peak).Set("display", s.Curve.Display)
		n.Set("knee", s.Curve.Knee).Set("gain", s.Gain)
	case colorstate.Levels:
		n.Set("gain", s.Gain).Set("lift", s.Lift)
	case colorstate.Clamp, colorstate.ClampSigned:
		n.Constant("COVERAGE", truth(s.From.Alpha != DataAlpha)).Constant("SIGNED", truth(s.Op == colorstate.ClampSigned))
		n.Constant("MAY_BE_NAN", truth(s.From.Bounds != colorstate.MayBeNegative))
	case colorstate.ClampOpaque:
		n.Constant("OPAQUE", 1).Constant("SIGNED", truth(s.From.Bounds == colorstate.MayBeNegative))
	case colorstate.FiniteHalves:
		n.Constant("HALVES", 1)
	case colorstate.CoverEmission:
		n.Constant("LINEAR", truth(s.From.Space == Linear))
	default:
	}
	return n
}

const narrowShader = "ops/narrow"

// narrow gives data the channels that an image of its format would have, so that it
// reads the same whether or not it was stored.
func (g *Graph) narrow(img Image) Image {
	channels := pixel.DescribeImage(img.state.Format).Channels
	return g.inline("", narrowShader).Constant("CHANNELS", float64(channels)).Map(img, KeepsAlpha)
}

// narrowed is narrow where that changes anything.
func (g *Graph) narrowed(img Image) Image {
	if pixel.DescribeImage(img.state.Format).Channels == 4 {
		return img
	}
	return g.narrow(img)
}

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

// bounding maps img, as it is, by an operation whose result is within some bounds.
func bounding(n Node, img Image, bounds colorstate.Bounds) Image {
	img.state.Bounds = colorstate.InRange
	img = n.Map(img, KeepsAlpha)
	img.state.Bounds = bounds
	return img
}

// clamping begins the clamp of values that may be anything to the bounds that img's state claims.
func (g *Graph) clamping(img Image) Node {
	return g.inline("clamp", clampShader).Constant("COVERAGE", truth(img.state.Alpha != DataAlpha)).
		Constant("SIGNED", truth(img.state.Bounds == colorstate.MayBeNegative))
}

func (g *Graph) clamp(img Image) Image { return bounding(g.clamping(img), img, img.state.Bounds) }

// clampToHalves is clamp with the range of halves, whatever the graph has read.
func (g *Graph) clampToHalves(img Image) Image {
	return bounding(g.clamping(img).Constant(largestConstant, largestHalf), img, img.state.Bounds)
}

// clampFinite is clamp for a pass's result that holds no NaN. It is part of that pass, and so has no name.
func (g *Graph) clampFinite(img Image) Image {
	n := g.inline("", clampShader).Constant("MAY_BE_NAN", 0).Constant("COVERAGE", truth(!img.holdsAlpha)).
		Constant("OPAQUE", truth(img.Opaque() && !img.holdsAlpha)).
		Constant("SIGNED", truth(img.state.Bounds == colorstate.MayBeNegative))
	if img.state.Coarse {
		n.Coarse()
	}
	return bounding(n.Averages(), img, img.state.Bounds)
}
