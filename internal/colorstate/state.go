// Package colorstate says what the numbers in a graph's image mean, and which steps take them from one meaning to
// another. It is pure: package compute turns the steps into nodes.
package colorstate

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// Space says whether a picture's values are encoded or linear.
type Space uint8

// The spaces.
const (
	Working Space = iota // stands for one of the next two in a request, and is never an image's
	Encoded              // by the picture's own transfer, or by the sRGB curve if that is linear
	Linear               // in proportion to light
	Data                 // not colour, and so never converted
)

// SpaceOf returns the space that a frame is stored in.
func SpaceOf(l pixel.Layout) Space {
	if pixel.IsLinear(l) {
		return Linear
	}
	return Encoded
}

// A DynamicRange decides whether a picture is tone-mapped on its way to an SDR display.
type DynamicRange uint8

// The dynamic ranges.
const (
	SDR             DynamicRange = iota // has no need of it
	SceneReferred                       // linear floats, which clip unless the output states a peak
	HDR                                 // made for an HDR display, and so always is
	DisplayReferred                     // already tone-mapped, and so never is
)

// An Encoding says what light a picture's [Linear] and [Encoded] values stand for.
type Encoding struct {
	Transfer  pixel.Transfer // SRGB, Gamma, PQ or HLG
	Gamma     float32
	Primaries pixel.Primaries
	White     float32 // the nits of linear 1
	Peak      float32 // as a multiple of White
	AutoPeak  bool    // whether that only bounds the peak, which is measured
	Range     DynamicRange
}

// EncodingOf returns the encoding that effects see a frame in.
func EncodingOf(l pixel.Layout) Encoding {
	e := Encoding{Transfer: pixel.SRGB, Primaries: pixel.PrimariesOf(l), White: cmp.Or(l.Nits.White, pixel.WhiteNits)}
	e.Peak, e.AutoPeak = pixel.PeakOf(l)/e.White, l.Nits.Auto
	switch {
	case l.Transfer == pixel.Gamma:
		e.Transfer, e.Gamma = pixel.Gamma, l.Gamma
	case pixel.IsHDR(l):
		e.Transfer, e.Range = l.Transfer, HDR
	case l.Transfer == pixel.ScRGB:
		e.Primaries, e.Range = pixel.Rec2020, HDR // in which its colours are not negative
	case !pixel.IsSDR(l):
		e.Range = SceneReferred
	}
	return e
}

// Parameter is the number that the transfer function takes: the nits of white for PQ and HLG, and else the gamma.
func (e Encoding) Parameter() float64 {
	if e.Transfer == pixel.PQ || e.Transfer == pixel.HLG {
		return float64(e.White)
	}
	return float64(e.Gamma)
}

// SameValues reports whether the same numbers are the same colours in both.
func (e Encoding) SameValues(other Encoding) bool {
	return e.Transfer == other.Transfer && e.Gamma == other.Gamma && e.Primaries == other.Primaries
}

// A Role is what data stands for, which decides how it is moved and resampled.
type Role uint8

// The roles. Zero is any other data, or a picture.
const (
	Depth Role = iota + 1
	Motion
)

// Bounds say how far a picture's values may lie outside the range of an effect. They are clamped
// only on the way to something that needs it, so that a copy or a blur keeps negative light.
type Bounds uint8

// The bounds, from the narrowest.
const (
	InRange       Bounds = iota
	MayBeNegative        // but finite, and with alpha in range
	Unchecked            // floats as they were stored, which may be NaN
)

// A State says what an image's numbers mean.
type State struct {
	Space  Space
	Alpha  pixel.Alpha
	Bounds Bounds
	Encoding
	ForOutput bool // the encoding is already that of its output

	// Emissive says that the picture came premultiplied, so colour above alpha is additive light, such as fire or
	// a bloom's halo. Dividing by alpha would lose that. So a request for straight colour only sets
	// UnpremultiplyPending: Alpha then says straight, while the texels are still premultiplied.
	Emissive, UnpremultiplyPending bool

	// Normalized says that the picture is 8-bit encoded colour, or an average of that, on its way to an 8-bit output.
	// Its values lie from 0 to 1, so integers can hold them. Coarse says that 10 bits are enough.
	Normalized, Coarse bool

	Format pixel.ImageFormat // of data
	Role   Role
	Signed bool  // the data is never clamped
	Plane  uint8 // counts a video's planes from 1, if the data is one
}

// Of returns the state of a frame as it is stored.
func Of(l pixel.Layout) State {
	s := State{Space: SpaceOf(l), Alpha: pixel.Opaque, Encoding: EncodingOf(l)}
	if pixel.Describe(l.Format).HasAlpha() && l.Alpha != pixel.OverBlack {
		s.Alpha, s.Emissive = l.Alpha, l.Alpha == pixel.Premultiplied
	}
	return s
}

// OfData returns the state of data in a format.
func OfData(format pixel.ImageFormat, signed bool) State {
	return State{Space: Data, Alpha: pixel.Opaque, Format: format, Signed: signed}
}

// OfPlane returns the state of a video's plane, of one or two channels.
func OfPlane(index, channels int) State {
	s := OfData(pixel.DataFormat(channels, 32), true)
	s.Plane = uint8(index + 1)
	return s
}

// IsData reports whether the image is not colour.
func (s State) IsData() bool { return s.Space == Data }

// IsOpaque reports whether the fourth channel is not coverage: it is 1, or data.
func (s State) IsOpaque() bool { return s.Alpha == pixel.Opaque || s.Alpha == pixel.DataAlpha }

// CancelUnpremultiply takes back a request for straight colour that has not been carried out.
func (s State) CancelUnpremultiply() State {
	if s.UnpremultiplyPending {
		s.UnpremultiplyPending, s.Alpha = false, pixel.Premultiplied
	}
	return s
}

// ToneMapped relabels a picture as display-referred linear Rec. 709.
func (s State) ToneMapped() State {
	if !s.IsData() {
		s.Space = Linear
		s.Encoding = Encoding{Transfer: pixel.SRGB, Primaries: pixel.Rec709, White: s.White, Peak: 1, Range: DisplayReferred}
	}
	return s
}

// Paint converts a straight sRGB colour to the state.
func (s State) Paint(c mgl32.Vec4) mgl32.Vec4 {
	if s.Alpha == pixel.DataAlpha {
		c[3] = 1
	}
	rgb := mgl64.Vec3{float64(c[0]), float64(c[1]), float64(c[2])}
	if s.Space == Linear || s.Space == Encoded && !s.SameValues(EncodingOf(pixel.Layout{})) {
		rgb = mgl64.Vec3{pixel.DecodeSRGB(rgb[0]), pixel.DecodeSRGB(rgb[1]), pixel.DecodeSRGB(rgb[2])}
		rgb = pixel.Conversion(pixel.Rec709, s.Primaries).Mul3x1(rgb)
		rgb = mgl64.Vec3{max(rgb[0], 0), max(rgb[1], 0), max(rgb[2], 0)}
		if s.Space == Encoded {
			rgb = pixel.Encode(s.Transfer, s.Parameter(), rgb)
		}
	}
	for i, v := range rgb {
		c[i] = float32(v)
		if s.Alpha != pixel.Straight {
			c[i] *= c[3]
		}
	}
	return c
}
