package colorstate

import (
	"cmp"

	"github.com/vkfx/vkfx/internal/pixel"
)

// This file converts between a graph's inputs or outputs and what its effects see.

// FullRangeStep is the name of the step that expands RGB of video range.
const FullRangeStep = "to full range"

// HasVideoRange reports whether a frame is integer RGB with black at 16 and white at 235.
func HasVideoRange(l pixel.Layout) bool {
	info := pixel.Describe(l.Format)
	return l.VideoRange && !info.YUV && !info.Float
}

func videoRange(l pixel.Layout) (black, span float64) {
	unit := float64(int(1)<<(pixel.Bits(l)-8)) / float64(int(1)<<pixel.Bits(l)-1)
	return 16 * unit, 219 * unit
}

// DecodeInput brings an input's samples into the scale that effects work in.
func (c *Conversion) DecodeInput(l pixel.Layout) {
	if l.Transfer == pixel.ScRGB {
		toWhite := pixel.Conversion(pixel.Rec709, pixel.Rec2020).Mul(pixel.ScRGBNits / float64(c.White))
		c.add(Step{Op: FiniteHalves, Name: "clamp"})
		c.add(Step{Op: Matrix, Name: "from scRGB", Matrix: toWhite})
	}
	if pixel.Describe(l.Format).Float {
		c.Bounds = Unchecked
	}
	if HasVideoRange(l) {
		black, span := videoRange(l)
		c.add(Step{Op: Levels, Name: FullRangeStep, Gain: 1 / span, Lift: -black / span})
	}
}

// EncodeOutput undoes [Conversion.DecodeInput], after [Conversion.ToOutput].
func (c *Conversion) EncodeOutput(l pixel.Layout) {
	if l.Transfer == pixel.ScRGB {
		fromWhite := pixel.Conversion(c.Primaries, pixel.Rec709).Mul(float64(c.White) / pixel.ScRGBNits)
		c.add(Step{Op: SignedMatrix, Name: "to scRGB", Matrix: fromWhite})
	}
	if HasVideoRange(l) {
		black, span := videoRange(l)
		c.add(Step{Op: Levels, Name: "to video range", Gain: span, Lift: black})
	}
}

// ToOutputEncoding reaches an output's transfer and primaries, and tone-maps for its display where that is due.
// isHost says that the output is a host's image.
func (c *Conversion) ToOutputEncoding(out pixel.Layout, isHost bool) {
	if c.IsData() || c.ForOutput {
		return
	}
	to, stated := EncodingOf(out), out.Nits
	to.White = cmp.Or(stated.White, c.White)
	asked := stated.Peak > 0 && c.Range != DisplayReferred
	switch {
	case pixel.IsSDR(out):
		if c.Range == HDR || asked {
			display := cmp.Or(stated.Peak, to.White)
			c.toneMapBT2390(to.Primaries, c.White, display, c.White/display)
		}
	case to.Range == SceneReferred:
		if asked {
			c.toneMapBT2390(to.Primaries, to.White, stated.Peak, 1)
		}
	default:
		most := float32(pixel.PQNits)
		if to.Transfer == pixel.HLG {
			most = pixel.HLGNits
		}
		tooBrightForHLG := to.Transfer == pixel.HLG && c.Transfer != pixel.HLG && c.Peak*to.White > most
		// A host always gets the step, so that its nits may come and go with no new pipeline.
		if isHost || stated.White > 0 || stated.Peak > 0 || stated.Auto || tooBrightForHLG {
			c.toneMapBT2390(to.Primaries, to.White, cmp.Or(stated.Peak, most), 1)
		}
	}
	if !c.SameValues(to) {
		c.ToPrimaries(to.Primaries)
	}
	c.Encoding, c.ForOutput = to, true
}

// ToOutput reaches an output's encoding, space and kind of alpha. It returns the alpha that the output is then
// labelled with, and whether the output keeps the picture's fourth channel.
func (c *Conversion) ToOutput(out pixel.Layout, isHost bool) (label pixel.Alpha, keepsAlpha bool) {
	space, hasAlpha := SpaceOf(out), pixel.Describe(out.Format).HasAlpha()
	if !pixel.Describe(out.Format).Float {
		c.Clamp(InRange)
	}
	opaque := !hasAlpha || out.Alpha == pixel.OverBlack || out.Alpha == pixel.Opaque && isHost
	if opaque && !c.IsOpaque() {
		c.ToPremultiplied(Working) // which lays it over black
		c.Alpha = pixel.Opaque
	}
	c.ToOutputEncoding(out, isHost)
	switch {
	case !hasAlpha:
		c.ToStraight(space)
		return out.Alpha, false
	case opaque:
		c.ToStraight(space)
		c.add(Step{Op: ClampOpaque, Name: "clamp"})
		return pixel.Opaque, false
	case out.Alpha == pixel.Premultiplied:
		c.ToPremultiplied(space)
		return out.Alpha, true
	}
	// A straight output can hold additive light only as coverage.
	c.State = c.CancelUnpremultiply()
	if c.Emissive && c.Alpha == pixel.Premultiplied {
		c.add(Step{Op: CoverEmission, Name: "cover emission"})
		c.Alpha = pixel.Straight
	}
	c.ToStraight(space)
	if out.Alpha == pixel.DataAlpha {
		return out.Alpha, true
	}
	return c.Alpha, true
}
