package colorstate

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// An Op is a per-pixel operation that converts.
type Op uint8

// The operations.
const (
	Unpremultiply   Op = iota
	Premultiply        // by alpha
	Decode             // to linear light, by the transfer of the step's state
	Encode             // the reverse
	Matrix             // multiplies by the step's, and clips negative channels
	SignedMatrix       // likewise, but keeps them
	ToneMapBT2390      // by the step's curve
	Levels             // multiplies by the step's gain, and adds its lift
	Clamp              // to the range of an effect, with NaN as 0
	ClampSigned        // likewise, but keeps negative colour
	ClampOpaque        // to the picture's bounds, and sets alpha to 1
	FiniteHalves       // keeps whatever a half float can hold, of either sign
	CoverEmission      // unpremultiplies, and raises alpha until additive light survives that
	EmissionSurface    // unpremultiplies, and makes additive light an opaque surface
)

// A Step is one operation of a [Conversion].
type Step struct {
	Op   Op
	Name string // as plans show it
	From State  // of the picture that it takes

	Matrix     mgl64.Mat3
	Gain, Lift float64
	Curve      ToneCurve
}

// A ToneCurve is BT.2390's spline, from a picture's peak to a display's.
type ToneCurve struct {
	Unit          float64 // linear 1, as a share of 10,000 nits
	Peak, Display float64 // as PQ signals
	Knee          float64 // the light below which nothing changes, as a share of 10,000 nits
}

// A Conversion is a picture's state, and the steps that have led to it. Its methods add the fewest steps that
// reach another state, and leave data alone.
type Conversion struct {
	State
	Steps   []Step
	Working Space // Encoded or Linear, which a request for [Working] means
}

// add appends a step, after any clamp that it needs.
func (c *Conversion) add(s Step) {
	switch s.Op {
	case Premultiply, Unpremultiply, CoverEmission, ClampOpaque:
		c.Clamp(MayBeNegative)
	default:
		c.Clamp(InRange)
	}
	s.From = c.State
	c.Steps = append(c.Steps, s)
	c.Normalized, c.Coarse = c.Normalized && s.Op == Premultiply, false
}

// Clamp brings the picture within bounds.
func (c *Conversion) Clamp(to Bounds) {
	if c.Bounds <= to {
		return
	}
	step := Step{Op: Clamp, Name: "clamp", From: c.State}
	if to == MayBeNegative {
		step.Op = ClampSigned
	}
	c.Steps, c.Bounds = append(c.Steps, step), to
}

func (c *Conversion) resolve(s Space) Space {
	if s == Encoded || s == Linear {
		return s
	}
	return c.Working
}

// Unpremultiply really divides by alpha, even where that loses additive light.
func (c *Conversion) Unpremultiply() {
	c.State = c.CancelUnpremultiply()
	if c.Alpha == pixel.Premultiplied {
		c.add(Step{Op: Unpremultiply, Name: "unpremultiply"})
		c.Alpha = pixel.Straight
	}
}

var encodeNames = map[pixel.Transfer]string{
	pixel.SRGB: "to sRGB", pixel.Gamma: "to gamma", pixel.PQ: "to PQ", pixel.HLG: "to HLG",
}

// ToStraight reaches straight colour in a space. For an emissive picture, the division is left pending.
func (c *Conversion) ToStraight(s Space) {
	c.State = c.CancelUnpremultiply()
	if !c.Emissive {
		c.Unpremultiply()
	}
	s = c.resolve(s)
	if c.Space != s && !c.IsData() {
		if s == Encoded {
			c.add(Step{Op: Encode, Name: encodeNames[c.Transfer]})
		} else {
			c.add(Step{Op: Decode, Name: "to linear"})
		}
		c.Space = s
	}
	if c.Alpha == pixel.Premultiplied {
		c.Alpha, c.UnpremultiplyPending = pixel.Straight, true
	}
}

// ToPremultiplied reaches premultiplied colour in a space.
func (c *Conversion) ToPremultiplied(s Space) {
	if c.Space != c.resolve(s) {
		c.ToStraight(s)
	}
	c.State = c.CancelUnpremultiply()
	if c.Alpha == pixel.Straight {
		c.add(Step{Op: Premultiply, Name: "premultiply"})
		c.Alpha = pixel.Premultiplied
	}
}

// ToStraightSurface is [Conversion.ToStraight], with additive light as an opaque surface.
func (c *Conversion) ToStraightSurface(s Space) {
	c.Clamp(InRange)
	c.ToStraight(s)
	if c.UnpremultiplyPending {
		c.State = c.CancelUnpremultiply()
		c.add(Step{Op: EmissionSurface, Name: "emission surface"})
		c.Alpha, c.Emissive = pixel.Straight, false
	}
}

// ToPrimaries reaches straight linear light in other primaries.
func (c *Conversion) ToPrimaries(p pixel.Primaries) {
	c.Clamp(InRange)
	c.ToStraight(Linear)
	if c.IsData() || c.Primaries == p {
		return
	}
	c.State = c.CancelUnpremultiply() // a matrix is the same on premultiplied colour
	c.add(Step{Op: Matrix, Name: "primaries", Matrix: pixel.Conversion(c.Primaries, p)})
	c.Primaries = p
	c.ToStraight(Linear)
}

// ToSDR tone-maps as an SDR output does an HDR picture.
func (c *Conversion) ToSDR() {
	c.toneMapBT2390(pixel.Rec709, c.White, c.White, 1)
	c.State = c.ToneMapped()
}

// toneMapBT2390 brings the picture's peak down to a display's, in some primaries, and then multiplies by gain.
// white is the nits of linear 1.
func (c *Conversion) toneMapBT2390(p pixel.Primaries, white, displayNits, gain float32) {
	c.ToPrimaries(p)
	display := pixel.PQSignal(float64(displayNits))
	peak := max(pixel.PQSignal(float64(c.Peak*white)), display)
	knee := float64(displayNits) / pixel.PQNits
	if peak > display {
		knee = pixel.PQLight(max(2*display-peak, 0)) / pixel.PQNits
	}
	curve := ToneCurve{Unit: float64(white) / pixel.PQNits, Peak: peak, Display: display, Knee: max(knee, 1e-12)}
	c.add(Step{Op: ToneMapBT2390, Name: "bt2390", Curve: curve, Gain: float64(gain)})
}

// Match reaches another picture's transfer and primaries. White stays white, and HDR that meets SDR is tone-mapped.
func (c *Conversion) Match(other State) {
	switch {
	case c.IsData() || other.IsData():
		return
	case c.Range == HDR && (other.Range == SDR || other.Range == DisplayReferred):
		c.ToSDR()
	case c.SameValues(other.Encoding) && c.Parameter() == other.Parameter():
		return
	}
	c.ToPrimaries(other.Primaries)
	c.Transfer, c.Gamma, c.White = other.Transfer, other.Gamma, other.White
	if other.Range == HDR && c.Range == SDR {
		c.Range = HDR // its peak is still its own
	}
	c.State = c.CancelUnpremultiply()
}
