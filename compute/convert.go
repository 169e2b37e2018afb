package compute

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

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

// largest is the top of every effect's range: the largest half float.
const largest = 65504

func (g *Graph) settle(s Space) Space {
	switch {
	case s == Encoded || s == Linear:
		return s
	case g.working != Working:
		return g.working
	case g.options.Linear:
		return Linear
	}
	return g.first.space()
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
		img = g.convert(img, spirv.OpUnpremultiply)
		img.alpha = Straight
	}
	if s = g.settle(s); img.space == s || img.space == data {
		return img
	}
	if g.first.Transfer == HDRVideo {
		g.Fail(ErrHDRVideo)
	}
	op := spirv.OpEncode
	if img.space = s; s == Linear {
		op = spirv.OpDecode
	}
	return g.convert(img, op)
}

// Premultiplied returns img in a space, with colour multiplied by alpha: the
// form for effects that combine pixels or frames.
func (g *Graph) Premultiplied(img Image, s Space) Image {
	if img.space != g.settle(s) {
		img = g.Straight(img, s)
	}
	if img.alpha == Straight {
		img = g.convert(img, spirv.OpPremultiply)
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

var conversionNames = [...]string{
	spirv.OpLimit: "clamp", spirv.OpPremultiply: "premultiply", spirv.OpUnpremultiply: "unpremultiply",
	spirv.OpDecode: "to linear", spirv.OpEncode: "to sRGB", spirv.OpTakeAlpha: "restore alpha",
	spirv.OpSpreadAlpha: "alpha as data", spirv.OpDepth: "to depth", spirv.OpRemember: "remember",
	spirv.OpPack10: "pack", spirv.OpPack11: "pack",
}

// convert adds one of the graph's own operations. The result has img's form.
func (g *Graph) convert(img Image, op spirv.Op, args ...float32) Image {
	if !g.owns(img, "a conversion") {
		return Image{}
	}
	return g.add(node{kind: pixelNode, name: conversionNames[op], size: img.size, reads: [4]ref{img.node}, args: g.Args(args...), op: op, inline: true}, img)
}

// limit brings values that may be anything into the range of an effect.
func (g *Graph) limit(img Image) Image {
	if img.alpha == DataAlpha {
		return g.convert(img, spirv.OpLimit, largest)
	}
	return g.convert(img, spirv.OpLimit, 1)
}

// withAlpha puts data alpha back into the image's fourth channel.
func (g *Graph) withAlpha(img Image) Image {
	if img.alpha != DataAlpha || img.holdsAlpha {
		return img
	}
	if img = g.convert(img, spirv.OpTakeAlpha); g.err == nil {
		g.nodes[img.node].reads[1], img.holdsAlpha = img.alphaFrom, true
	}
	return img
}
