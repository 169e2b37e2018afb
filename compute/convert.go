package compute

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// Space is the form of colour that an effect asks for.
type Space uint8

// The spaces.
const (
	Working Space = iota // as the first input is stored, or Linear with [Options.Linear]
	Encoded              // by the sRGB curve
	Linear               // in proportion to light
	data                 // no colour, and so never converted
)

// ErrHDRVideo is the failure of a graph that needs linear light from [HDRVideo].
var ErrHDRVideo = errors.New("PQ and HLG video cannot be converted to linear light")

func spaceOf(l Layout) Space {
	if pixel.IsLinear(l) {
		return Linear
	}
	return Encoded
}

func (g *Graph) settle(s Space) Space {
	switch {
	case s == Encoded || s == Linear:
		return s
	case g.working != Working:
		return g.working
	case g.options.Linear:
		return Linear
	}
	return spaceOf(g.first)
}

// WorkIn makes [Encoded] or [Linear] the working space from here on, or with
// [Working] goes back to the default. It returns the choice before.
func (g *Graph) WorkIn(s Space) (before Space) {
	if s > Linear {
		g.Fail(fmt.Errorf("%d is no space", s))
	}
	before, g.working = g.working, s
	return before
}

// Straight returns img in a space, with colour not multiplied by alpha: the form
// for per-pixel effects. Conversions cost no dispatch, and are made only where
// the form changes.
func (g *Graph) Straight(img Image, s Space) Image {
	if img.alpha == Premultiplied {
		img = g.conversion("unpremultiply", spirv.OpUnpremultiply).Map(img, KeepsAlpha)
		img.alpha = Straight
	}
	if s = g.settle(s); img.space == s || img.space == data {
		return img
	}
	if img.hdr || g.first.Transfer == HDRVideo {
		g.Fail(ErrHDRVideo)
	}
	if img.space = s; s == Linear {
		return g.curve("to linear", spirv.OpDecode).Map(img, KeepsAlpha)
	}
	return g.curve("to sRGB", spirv.OpEncode).Map(img, KeepsAlpha)
}

// As says that the shader that made img left its values [Encoded] or [Linear], whatever
// it was given. It converts nothing.
func (img Image) As(s Space) Image {
	if img.space != data && (s == Encoded || s == Linear) {
		img.space = s
	}
	return img
}

// overBlack lays img over black in the working space, and returns it in a space. Its fourth
// channel then means nothing.
func (g *Graph) overBlack(img Image, s Space) Image {
	if !img.Opaque() {
		img = g.Premultiplied(img, Working)
		img.alpha = Opaque
	}
	return g.Straight(img, s)
}

// arithmeticPowers is whether the sRGB curve does without pow: see powers.glsl.
var arithmeticPowers = NewKnob("srgb.arithmetic", 0, 1)

func (g *Graph) curve(name string, op spirv.Op) Node {
	return g.conversion(name, op).Constant("ARITHMETIC", float64(g.Knob(arithmeticPowers)))
}

// Premultiplied returns img in a space, with colour multiplied by alpha: the
// form for effects that combine pixels or frames.
func (g *Graph) Premultiplied(img Image, s Space) Image {
	if img.space != g.settle(s) {
		img = g.Straight(img, s)
	}
	if img.alpha == Straight {
		img = g.conversion("premultiply", spirv.OpPremultiply).Map(img, KeepsAlpha)
		img.alpha = Premultiplied
	}
	return img
}

// Paint converts a straight sRGB colour to the form of img, to be mixed into it.
func (g *Graph) Paint(img Image, c mgl32.Vec4) mgl32.Vec4 {
	if img.alpha == DataAlpha {
		c[3] = 1
	}
	for i, v := range c[:3] {
		if img.space == Linear {
			c[i] = decode(v)
		}
		if img.alpha != Straight {
			c[i] *= c[3]
		}
	}
	return c
}

func decode(v float32) float32 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return float32(math.Pow((float64(v)+0.055)/1.055, 2.4))
}

// operandBinding is the second image of a built-in operation.
const operandBinding = "other"

// conversion begins one of the graph's own operations.
func (g *Graph) conversion(name string, op spirv.Op) Node { return g.Node(name, op.Module()).Inline() }

const narrowing = "ops/narrow"

// narrow gives data the channels that an image of its format would have, so that it
// reads the same whether or not it was stored.
func (g *Graph) narrow(img Image) Image {
	return g.Node("", spirv.Builtin(narrowing)).Inline().Constant("CHANNELS", float64(plan.DataChannels(img.format))).Map(img, KeepsAlpha)
}

// narrowed is narrow where that changes anything.
func (g *Graph) narrowed(img Image) Image {
	if plan.DataChannels(img.format) == 4 {
		return img
	}
	return g.narrow(img)
}

// withAlpha puts data alpha back into the image's fourth channel.
func (g *Graph) withAlpha(img Image) Image {
	if img.alpha != DataAlpha || img.holdsAlpha || !g.owns(img.value, "a conversion") {
		return img
	}
	img = g.conversion("restore alpha", spirv.OpTakeAlpha).Read(operandBinding, g.alphaSource(img)).Map(img, KeepsAlpha)
	img.holdsAlpha = g.err == nil
	return img
}

// alphaSource returns the image whose fourth channel is img's data alpha.
func (g *Graph) alphaSource(img Image) Image {
	img.node, img.size = img.alphaFrom, g.shape.Nodes[img.alphaFrom].Size
	return img
}
