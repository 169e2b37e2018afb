package media

import (
	"cmp"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A ColorOverride is what the user says of an input's colour, which wins over its tags. Each part may be zero.
type ColorOverride struct {
	Transfer  compute.Transfer
	Primaries compute.Primaries
	Peak      float32
}

// Apply returns l as the user describes it.
func (o ColorOverride) Apply(l compute.Layout) compute.Layout {
	if o.Transfer != compute.ByFormat && o.Transfer != l.Transfer {
		l.Transfer, l.Gamma, l.Nits = o.Transfer, 0, compute.Nits{}
	}
	l.Primaries, l.Nits.Peak = cmp.Or(o.Primaries, l.Primaries), cmp.Or(o.Peak, l.Nits.Peak)
	return l
}

// A Signal is a kind of colour that can be asked for.
type Signal uint8

// The signals.
const (
	AsInput Signal = iota
	SDR
	HDR10
	HLG
)

// IsHDR is true of HDR10 and HLG.
func (s Signal) IsHDR() bool { return s == HDR10 || s == HLG }

// A Delivery decides an output's colour.
type Delivery struct {
	To         Signal
	ToneMapped bool // whether the chain leaves an SDR picture
}

// signalFor takes a tone-mapped picture to SDR, unless its input was plain SDR, which keeps its depth and tags.
func (d Delivery) signalFor(in compute.Layout) Signal {
	plain := !pixel.IsHDR(in) && pixel.PrimariesOf(in) == compute.Rec709 && in.Transfer <= compute.SRGB
	if d.To == AsInput && d.ToneMapped && !plain {
		return SDR
	}
	return d.To
}

// color is a signal's meaning of colour, or for AsInput the input's.
func (s Signal) color(in compute.Layout) compute.Layout {
	in.Nits = (compute.Nits{})
	switch s {
	case SDR:
		return compute.Layout{Nits: compute.Nits{Peak: pixel.WhiteNits}}
	case HDR10:
		return compute.Layout{Transfer: compute.PQ, Primaries: compute.Rec2020}
	case HLG:
		return compute.Layout{Transfer: compute.HLG, Primaries: compute.Rec2020}
	default:
		return pixel.WithColor(compute.Layout{}, in)
	}
}

// stillColor is color for a conversion from or to a still. It spares a wide gamut the curve for HDR, so that
// colours outside sRGB clip as they do in a viewer, and do not darken.
func (s Signal) stillColor(in compute.Layout) compute.Layout {
	if s == SDR && pixel.IsSDR(in) && in.Nits.Peak == 0 && pixel.PrimariesOf(in) != compute.Rec709 {
		return compute.Layout{}
	}
	return s.color(in)
}

// mastering is what an output with a transfer says of an input.
func (d Delivery) mastering(to compute.Transfer, in compute.Layout, stated metadata.Mastering) metadata.Mastering {
	switch {
	case to == in.Transfer && !d.ToneMapped && (to == compute.PQ || to == compute.HLG && d.To == AsInput):
		return stated
	case to != compute.PQ:
		return metadata.Mastering{}
	case d.ToneMapped:
		in = compute.Layout{}
	}
	return metadata.Mastering{Display: compute.Rec2020, MinNits: 0.0001, MaxNits: float64(pixel.PeakOf(in))}
}

// Stream describes the frames of a video, a Y4M or a raw output, given its input's. bits are
// the fewest that its samples need, or the most for SDR, or else 0.
func (d Delivery) Stream(in Info) (out Info, bits int) {
	to := d.signalFor(in.Layout)
	color := to.color(in.Layout)
	if in.Still {
		color = to.stillColor(in.Layout)
	}
	color.VideoRange = false
	if to == AsInput && !pixel.IsHDR(color) && (in.Still || IsFloat(in.Layout)) {
		color = compute.Layout{}
	} else if pixel.PrimariesCode(pixel.PrimariesOf(color)) == 0 {
		color.Primaries = compute.Primaries{} // no tag can name them
	}
	out = in
	out.Layout, out.Signal = pixel.WithColor(in.Layout, color), to
	if in.Origin.widened {
		out.Format = compute.RGBA8
	}
	out.Origin.Mastering = d.mastering(color.Transfer, in.Layout, in.Origin.Mastering)
	if to != AsInput {
		out.YUV.Matrix, out.YUV.FullRange = compute.ByHeight, false
	}
	switch {
	case to == SDR:
		return out, 8
	case to.IsHDR(), pixel.IsHDR(color) && IsFloat(in.Layout):
		return out, min(max(in.YUV.Bits, 10), 12)
	}
	return out, 0
}
