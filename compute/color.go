package compute

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// A coding says what a picture's [Linear] and [Encoded] values mean.
type coding struct {
	transfer  Transfer // SRGB, Gamma, PQ or HLG
	gamma     float32
	primaries Primaries
	white     float32 // the nits of linear 1
	peak      float32 // in whites
	kind      lightKind
}

// A lightKind decides whether a picture goes through the curve on its way to an SDR display.
type lightKind uint8

const (
	standardLight lightKind = iota // SDR, which has no need to
	sceneLight                     // linear floats, which clip unless the output states a peak
	highLight                      // made for an HDR display, and so always does
	shownLight                     // tone-mapped, and so never does
)

func codingOf(l Layout) coding {
	c := coding{transfer: SRGB, primaries: pixel.PrimariesOf(l), white: cmp.Or(l.Nits.White, pixel.WhiteNits)}
	c.peak = pixel.PeakOf(l) / c.white
	switch {
	case l.Transfer == Gamma:
		c.transfer, c.gamma = Gamma, l.Gamma
	case pixel.IsHDR(l):
		c.transfer, c.kind = l.Transfer, highLight
	case l.Transfer == ScRGB:
		c.primaries, c.kind = Rec2020, highLight // in which its colours are not negative
	case !pixel.IsSDR(l):
		c.kind = sceneLight
	}
	return c
}

// number is the transfer function's.
func (c coding) number() float64 {
	if c.transfer == PQ || c.transfer == HLG {
		return float64(c.white)
	}
	return float64(c.gamma)
}

// sameValues reports whether the same numbers are the same light in both.
func (c coding) sameValues(other coding) bool {
	return c.transfer == other.transfer && c.gamma == other.gamma && c.primaries == other.primaries
}

// arithmeticPowers is whether the sRGB curve does without pow: see powers.glsl.
var arithmeticPowers = NewKnob("srgb.arithmetic", 0, 1)

// transferNames are in the order of transfer.glsl.
var transferNames = map[Transfer]struct {
	constant float64
	step     string
}{SRGB: {0, "to sRGB"}, Gamma: {1, "to gamma"}, PQ: {2, "to PQ"}, HLG: {3, "to HLG"}}

// inSpace converts between [Encoded] and [Linear], and leaves alpha's form as it is.
func (g *Graph) inSpace(img Image, s Space) Image {
	if img.hdr || g.first.Transfer == HDRVideo {
		g.Fail(ErrHDRVideo)
	}
	name, op := "to linear", spirv.OpDecode
	img.space = s
	if s == Encoded {
		name, op = transferNames[img.transfer].step, spirv.OpEncode
	}
	return g.conversion(name, op).Constant("ARITHMETIC", float64(g.Knob(arithmeticPowers))).Constant("GLOWS", truth(img.alpha == Premultiplied)).
		Constant("TRANSFER", transferNames[img.transfer].constant).Set("number", img.number()).Map(img, KeepsAlpha)
}

// Primaries returns those that the picture is in. They are its input's, until it is tone-mapped.
func (img Image) Primaries() Primaries { return img.primaries }

func (g *Graph) mixing(name string, m mgl64.Mat3) Node {
	return g.Node(name, spirv.Builtin("ops/matrix")).Inline().Set("matrix", m[:]...)
}

// InPrimaries returns img as [Graph.Straight] does in [Linear], in other primaries.
// Channels that would be negative there are 0.
func (g *Graph) InPrimaries(img Image, p Primaries) Image {
	p = pixel.PrimariesOf(Layout{Primaries: p})
	img = g.Straight(img, Linear)
	if img.space == data || img.primaries == p || g.err != nil {
		return img
	}
	img = g.mixing("primaries", pixel.Conversion(img.primaries, p)).Map(img.CancelUnpremultiply(), KeepsAlpha)
	img.primaries = p
	return g.Straight(img, Linear)
}

// ToneMapped says that the shader that made img left an SDR picture, in [Linear] Rec. 709.
// Later effects see it as such, and no curve touches it again. It converts nothing.
func (img Image) ToneMapped() Image {
	if img.space != data {
		img.space, img.coding = Linear, coding{transfer: SRGB, primaries: Rec709, white: img.white, peak: 1, kind: shownLight}
	}
	return img
}

// ToSDR takes img through the curve that an SDR output gives an HDR picture, which is
// BT.2390's from the input's peak. The result is [Image.ToneMapped].
func (g *Graph) ToSDR(img Image) Image {
	return g.fitted(g.InPrimaries(img, Rec709), img.white, img.white, 1).ToneMapped()
}

// fitted brings the peak of straight linear light down to a display's, and then multiplies it.
func (g *Graph) fitted(img Image, white, display, gain float32) Image {
	shown := pixel.PQSignal(float64(display))
	peak := max(pixel.PQSignal(float64(img.peak*white)), shown)
	knee := float64(display) / pixel.PQNits
	if peak > shown {
		knee = pixel.PQLight(max(2*shown-peak, 0)) / pixel.PQNits
	}
	return g.Node("fit", spirv.Builtin("ops/fit")).Inline().Set("unit", float64(white)/pixel.PQNits).Set("peak", peak).Set("display", shown).
		Set("knee", max(knee, 1e-12)).Set("gain", float64(gain)).Map(img, KeepsAlpha)
}

// Matched returns img with the transfer and the primaries of another picture, so that the two
// can be mixed. White stays white, and HDR that is to meet SDR goes through the curve.
// [Graph.Input] has matched each further input to the first, which is enough unless the other
// picture has been tone-mapped.
func (g *Graph) Matched(img, other Image) Image {
	if img.space == data || other.space == data || img.hdr || other.hdr || g.err != nil {
		return img
	}
	switch {
	case img.kind == highLight && (other.kind == standardLight || other.kind == shownLight):
		img = g.InPrimaries(g.ToSDR(img), other.primaries)
	case !img.sameValues(other.coding) || img.number() != other.number():
		img = g.InPrimaries(img, other.primaries)
	default:
		return img
	}
	img.transfer, img.gamma, img.white = other.transfer, other.gamma, other.white
	if other.kind == highLight && img.kind == standardLight {
		img.kind = highLight // its peak is still its own
	}
	return img.CancelUnpremultiply()
}

// Paint converts a straight sRGB colour to the form of img, to be mixed into it.
func (g *Graph) Paint(img Image, c mgl32.Vec4) mgl32.Vec4 {
	if img.alpha == DataAlpha {
		c[3] = 1
	}
	rgb := mgl64.Vec3{float64(c[0]), float64(c[1]), float64(c[2])}
	if img.space == Linear || img.space == Encoded && !img.sameValues(codingOf(Layout{})) {
		rgb = mgl64.Vec3{pixel.DecodeSRGB(rgb[0]), pixel.DecodeSRGB(rgb[1]), pixel.DecodeSRGB(rgb[2])}
		rgb = pixel.Conversion(Rec709, img.primaries).Mul3x1(rgb)
		rgb = (mgl64.Vec3{max(rgb[0], 0), max(rgb[1], 0), max(rgb[2], 0)})
		if img.space == Encoded {
			rgb = pixel.Encode(img.transfer, img.number(), rgb)
		}
	}
	for i, v := range rgb {
		c[i] = float32(v)
		if img.alpha != Straight {
			c[i] *= c[3]
		}
	}
	return c
}
