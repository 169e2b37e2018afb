package compute

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file has the conversions that effects ask for. Package colorstate has their rules.

// Space is the form of colour that an effect asks for.
type Space = colorstate.Space

// The spaces.
const (
	Working = colorstate.Working // as the first input is stored, or Linear with [Options.Linear]
	Encoded = colorstate.Encoded // by the picture's own transfer, or by the sRGB curve if that is linear
	Linear  = colorstate.Linear  // in proportion to light
)

// WorkIn makes [Encoded] or [Linear] the working space from here on, or with
// [Working] goes back to the default. It returns the choice before.
func (g *Graph) WorkIn(s Space) (before Space) {
	if s != Working && s != Encoded && s != Linear {
		g.Fail(fmt.Errorf("%d is not a space", s))
	}
	before, g.working = g.working, s
	return before
}

// converting begins a conversion of img, for [Graph.converted].
func (g *Graph) converting(img Image) colorstate.Conversion {
	working := colorstate.SpaceOf(g.first)
	if g.options.Linear {
		working = Linear
	}
	return colorstate.Conversion{State: img.state, Steps: g.steps[:0], Working: cmp.Or(g.working, working)}
}

// converted adds a node for each step of a conversion.
func (g *Graph) converted(img Image, c colorstate.Conversion) Image {
	g.steps = c.Steps
	for i := range c.Steps {
		img.state = c.Steps[i].From
		img = bounding(g.stepNode(img, &c.Steps[i]), img, colorstate.InRange) // the conversion has its own clamps
	}
	img.state = c.State
	return img
}

// Straight returns img in a space, with colour not multiplied by alpha: the form
// for per-pixel effects. Conversions cost no dispatch, and are made only where
// the form changes.
func (g *Graph) Straight(img Image, s Space) Image {
	c := g.converting(img)
	c.Clamp(colorstate.InRange)
	c.ToStraight(s)
	return g.converted(img, c)
}

// Premultiplied returns img in a space, with colour multiplied by alpha: the
// form for effects that combine pixels or frames.
func (g *Graph) Premultiplied(img Image, s Space) Image {
	c := g.converting(img)
	c.Clamp(colorstate.InRange)
	c.ToPremultiplied(s)
	return g.converted(img, c)
}

// PremultipliedSigned is [Graph.Premultiplied] in the working space, for an effect that only moves or
// averages pixels. Negative colour from an input of floats is kept, for shaders that define VKFX_SIGNED.
func (g *Graph) PremultipliedSigned(img Image) Image {
	c := g.converting(img)
	c.Clamp(colorstate.MayBeNegative)
	c.ToPremultiplied(Working)
	return g.converted(img, c)
}

// clampedTo returns img clamped to some bounds.
func (g *Graph) clampedTo(img Image, bounds colorstate.Bounds) Image {
	if img.state.Bounds <= bounds {
		return img
	}
	c := g.converting(img)
	c.Clamp(bounds)
	return g.converted(img, c)
}

// InPrimaries returns img as [Graph.Straight] does in [Linear], in other primaries.
// Channels that would be negative there are 0.
func (g *Graph) InPrimaries(img Image, p Primaries) Image {
	c := g.converting(img)
	c.ToPrimaries(pixel.PrimariesOf(Layout{Primaries: p}))
	return g.converted(img, c)
}

// ToSDR takes img through the curve that an SDR output gives an HDR picture, which is
// BT.2390's from the input's peak. The result is [Image.ToneMapped].
func (g *Graph) ToSDR(img Image) Image {
	c := g.converting(img)
	c.ToSDR()
	return g.converted(img, c)
}

// Matched returns img with the transfer and the primaries of another picture, so that the two
// can be mixed. White stays white, and HDR that is to meet SDR is tone-mapped.
// [Graph.Input] has matched each auxiliary input to the first, which is enough unless the other
// picture has been tone-mapped.
func (g *Graph) Matched(img, other Image) Image {
	c := g.converting(img)
	c.Match(other.state)
	return g.converted(img, c)
}

// StraightSurface is [Graph.Straight] for passes that spread light within a surface, and keep alpha.
// Emissive pixels count as an opaque surface. [Graph.RestoreAlpha] takes the result of those passes.
func (g *Graph) StraightSurface(img Image, s Space) Image {
	c := g.converting(img)
	c.ToStraightSurface(s)
	return g.converted(img, c)
}

// Paint converts a straight sRGB colour to the form of img, to be mixed into it.
func (g *Graph) Paint(img Image, c mgl32.Vec4) mgl32.Vec4 { return img.state.Paint(c) }

// HighRange reports whether img is linear light from floats or from HDR, and so may have any contrast.
func (g *Graph) HighRange(img Image) bool {
	return img.state.Space == Linear && g.firstImage.state.Range != colorstate.SDR
}

// Nits returns the first input's, if img still has that input's high range, and else zero. HDR always
// has a MasteringMax: if none is stated, it is MaxCLL, or Peak, or the most that its transfer can hold.
func (g *Graph) Nits(img Image) Nits {
	n, most := g.first.Nits, float32(0)
	switch {
	case img.state.Range == colorstate.SDR || img.state.Range == colorstate.DisplayReferred:
		return Nits{}
	case g.first.Transfer == HLG:
		most = pixel.HLGNits
	case img.state.Range == colorstate.HDR:
		most = pixel.PQNits
	}
	n.MasteringMax = cmp.Or(n.MasteringMax, n.MaxCLL, n.Peak, most)
	return n
}

// PrimariesMatrix converts linear RGB from one set of primaries to another, white to white. With
// [Image.Primaries], an effect can wrap a matrix of its own so that it suits any picture.
func PrimariesMatrix(from, to Primaries) mgl64.Mat3 { return pixel.Conversion(from, to) }

// AdaptationMatrix is Bradford's chromatic adaptation between two colour temperatures, for linear Rec. 709.
func AdaptationMatrix(fromKelvin, toKelvin float64) mgl64.Mat3 {
	return pixel.Relighting(fromKelvin, toKelvin)
}
