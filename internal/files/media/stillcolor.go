package media

import (
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// stillColor chooses the meaning of colour for a still with the samples of out, made from frames like in.
func (s Stills) stillColor(t target, in, out compute.Layout, from Origin) compute.Layout {
	if to := s.signalFor(in); to != AsInput {
		return to.stillColor(in)
	}
	var gamut compute.Layout
	if primaries := pixel.PrimariesOf(in); primaries != compute.Rec709 {
		gamut.Primaries = primaries
	}
	// HDR and renders are made into ordinary pictures, where a photo only has a gamut to lose.
	isPhoto := pixel.IsSDR(in) && !IsFloat(in) || from.FloatTIFF && !pixel.IsHDR(in)
	switch {
	case t.floats == hdrfile.EXR:
		return gamut
	case t.floats == hdrfile.Radiance && from.radiance && in.Primaries == from.stored.Primaries:
		return gamut // most programs ignore PRIMARIES, so only a file that came with them gets them
	case !t.integers.HoldsProfile():
		return compute.Layout{}
	case !IsFloat(in) && !IsFloat(out) && s.keepsTags(t, in, from):
		return AsInput.color(in)
	case !isPhoto:
		return compute.Layout{}
	case in.Transfer == compute.Gamma && !IsFloat(out) && gamut != compute.Layout{}:
		gamut.Transfer, gamut.Gamma = in.Transfer, in.Gamma
	}
	return gamut
}

// keepsTags reports whether integers can be written with the codes or the profile that they came with.
func (s Stills) keepsTags(t target, in compute.Layout, from Origin) bool {
	// HDR and linear light would show bands if they were rounded to 8 bits.
	hasEightBits := s.Bits == 8 || !slices.Contains(t.bits(), 16)
	isRounded := hasEightBits && pixel.Bits(in) > 8
	if keptCodes(t, in, from) != (metadata.Color{}) {
		return !pixel.IsHDR(in) || s.Bits != 8
	}
	return s.keptProfile(t, in, from) != nil && (!isRounded || !pixel.IsHDR(in) && !pixel.IsLinear(in))
}

// keptCodes returns the input's codes, if the output can hold them and they are true of l.
func keptCodes(t target, l compute.Layout, from Origin) metadata.Color {
	stated, _ := from.codes.Layout() // the decoder has checked them
	if t.integers != imagefile.PNG || !pixel.SameColor(stated, l) {
		return metadata.Color{}
	}
	return from.codes
}

// keptProfile returns the input's profile, if the output can hold it and it is true of l.
func (s Stills) keptProfile(t target, l compute.Layout, from Origin) *iccprofile.Profile {
	p := from.profile
	if p == nil || s.To != AsInput || !t.integers.HoldsProfile() || !pixel.SameColor(p.Color, l) {
		return nil
	}
	if IsFloat(l) && p.Kind != iccprofile.Exact {
		return nil
	}
	return p
}

// colorTags returns what a file says of the colour of frames like l. sRGB needs no tag.
func (s Stills) colorTags(t target, l compute.Layout, from Origin) (metadata.Color, *iccprofile.Profile) {
	codes, profile := keptCodes(t, l, from), s.keptProfile(t, l, from)
	switch {
	case codes != metadata.Color{}:
	case pixel.IsHDR(l):
		codes.Primaries, codes.Transfer = pixel.PrimariesCode(pixel.PrimariesOf(l)), pixel.TransferCode(l.Transfer)
		codes.VideoRange = l.VideoRange
	case profile == nil && pixel.PrimariesOf(l) != compute.Rec709:
		profile = iccprofile.For(l)
	}
	return codes, profile
}
