package compute

import (
	"errors"
	"fmt"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// Space is the form of colour that an effect asks for.
type Space uint8

// The spaces.
const (
	Working Space = iota // as the first input is stored, or Linear with [Options.Linear]
	Encoded              // by the picture's own transfer, or by the sRGB curve if that is linear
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
	if img = img.CancelUnpremultiply(); img.alpha != Premultiplied || !img.glows {
		img = g.divided(img)
	}
	s = g.settle(s)
	if img.space != s && img.space != data {
		img = g.inSpace(img, s)
	}
	if img.alpha == Premultiplied {
		img.alpha, img.held = Straight, true
	}
	return img
}

// As says that the shader that made img left its values [Encoded] or [Linear], whatever
// it was given. It converts nothing.
func (img Image) As(s Space) Image {
	if img.space != data && (s == Encoded || s == Linear) {
		img.space = s
	}
	return img
}

// overBlack lays img over black in the working space. Its fourth channel then means nothing.
func (g *Graph) overBlack(img Image) Image {
	if !img.Opaque() {
		img = g.Premultiplied(img, Working)
		img.alpha = Opaque
	}
	return img
}

// Premultiplied returns img in a space, with colour multiplied by alpha: the
// form for effects that combine pixels or frames.
func (g *Graph) Premultiplied(img Image, s Space) Image {
	if img.space != g.settle(s) {
		img = g.Straight(img, s)
	}
	if img = img.CancelUnpremultiply(); img.alpha == Straight {
		img = g.conversion("premultiply", spirv.OpPremultiply).Map(img, KeepsAlpha)
		img.alpha = Premultiplied
	}
	return img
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
