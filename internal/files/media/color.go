package media

import (
	"cmp"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A ColorOverride is the colour space that the user states for an input, in place of its tags. Each part may be zero.
type ColorOverride struct {
	Transfer  pixel.Transfer
	Primaries pixel.Primaries
	Peak      float32
	AutoPeak  bool
}

// Apply returns l as the user describes it.
func (o ColorOverride) Apply(l pixel.Layout) pixel.Layout {
	if o.Transfer != pixel.ByFormat && o.Transfer != l.Transfer {
		l.Transfer, l.Gamma, l.Nits = o.Transfer, 0, pixel.Nits{}
	}
	l.Primaries, l.Nits.Peak = cmp.Or(o.Primaries, l.Primaries), cmp.Or(o.Peak, l.Nits.Peak)
	l.Nits.Auto = o.AutoPeak
	if o.Peak > 0 {
		l.Nits.MasteringMax, l.Nits.MaxCLL, l.Nits.MaxFALL = o.Peak, o.Peak, min(l.Nits.MaxFALL, o.Peak)
	}
	return l
}

// A Signal is an output colour space that --to can ask for.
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

// signalFor takes a tone-mapped picture to SDR, unless its input was plain SDR, which keeps its depth and tags.
func (s Stills) signalFor(in pixel.Layout) Signal {
	plain := !pixel.IsHDR(in) && pixel.PrimariesOf(in) == pixel.Rec709 && in.Transfer <= pixel.SRGB
	if s.To == AsInput && s.ToneMapped && !plain {
		return SDR
	}
	return s.To
}

// color is a signal's colour space, or for AsInput the input's.
func (s Signal) color(in pixel.Layout) pixel.Layout {
	in.Nits = pixel.Nits{}
	switch s {
	case SDR:
		return pixel.Layout{Nits: pixel.Nits{Peak: pixel.WhiteNits}}
	case HDR10:
		return pixel.Layout{Transfer: pixel.PQ, Primaries: pixel.Rec2020}
	case HLG:
		return pixel.Layout{Transfer: pixel.HLG, Primaries: pixel.Rec2020}
	default:
		return pixel.WithColor(pixel.Layout{}, in)
	}
}

// stillColor is color for a conversion from or to a still. Wide-gamut SDR is not tone mapped, so that
// colours outside sRGB clip as they do in a viewer, and do not darken.
func (s Signal) stillColor(in pixel.Layout) pixel.Layout {
	if s == SDR && pixel.IsSDR(in) && in.Nits.Peak == 0 && pixel.PrimariesOf(in) != pixel.Rec709 {
		return pixel.Layout{}
	}
	return s.color(in)
}

// mastering is the HDR static metadata for an output with the transfer to. stated is the input's.
func (s Stills) mastering(to pixel.Transfer, in pixel.Layout, stated metadata.Mastering) metadata.Mastering {
	switch {
	case to == in.Transfer && !s.ToneMapped && (to == pixel.PQ || to == pixel.HLG && s.To == AsInput):
		return stated
	case to != pixel.PQ:
		return metadata.Mastering{}
	case s.ToneMapped:
		in = pixel.Layout{}
	}
	return metadata.Mastering{Display: pixel.Rec2020, MinNits: 0.0001, MaxNits: float64(pixel.PeakOf(in))}
}

// Stream describes the frames of a video, a Y4M or a raw output, given its input's. bits are
// the fewest that its samples need, or the most for SDR, or else 0.
func (s Stills) Stream(in Info) (out Info, bits int) {
	to := s.signalFor(in.Layout)
	color := to.color(in.Layout)
	if in.Still {
		color = to.stillColor(in.Layout)
	}
	color.VideoRange = false
	if to == AsInput && !pixel.IsHDR(color) && (in.Still || IsFloat(in.Layout)) {
		color = pixel.Layout{}
	} else if pixel.PrimariesCode(pixel.PrimariesOf(color)) == 0 {
		color.Primaries = pixel.Primaries{} // no tag can name them
	}
	out = in
	out.Layout, out.Signal = pixel.WithColor(in.Layout, color), to
	if in.Origin.Widened {
		out.Format = pixel.RGBA8
	}
	out.Origin.Mastering = s.mastering(color.Transfer, in.Layout, in.Origin.Mastering)
	if to != AsInput {
		out.YUV.Matrix, out.YUV.FullRange = pixel.ByHeight, false
	}
	switch {
	case to == SDR:
		return out, 8
	case to.IsHDR(), pixel.IsHDR(color) && IsFloat(in.Layout):
		return out, min(max(in.YUV.Bits, 10), 12)
	}
	return out, 0
}
