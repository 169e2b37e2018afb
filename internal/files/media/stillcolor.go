package media

import (
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// stillColor chooses the colour space for a still with the samples of out, made from frames like in.
func (s Stills) stillColor(format imagefile.Format, in, out pixel.Layout, from Origin) pixel.Layout {
	if to := s.signalFor(in); to != AsInput {
		return to.stillColor(in)
	}
	var gamut pixel.Layout
	if primaries := pixel.PrimariesOf(in); primaries != pixel.Rec709 {
		gamut.Primaries = primaries
	}
	// HDR and renders are converted to sRGB, but a photo keeps its gamut.
	isPhoto := pixel.IsSDR(in) && !IsFloat(in) || from.isFloatTIFF() && !pixel.IsHDR(in)
	switch {
	case format == imagefile.EXR:
		return gamut
	case format == imagefile.Radiance && from.format == imagefile.Radiance && in.Primaries == from.stored.Primaries:
		return gamut // most programs ignore PRIMARIES, so only a file that came with them gets them
	case !format.HoldsProfile():
		return pixel.Layout{}
	case !IsFloat(in) && !IsFloat(out) && s.keepsColorSpace(format, in, from):
		return AsInput.color(in)
	case !isPhoto:
		return pixel.Layout{}
	case in.Transfer == pixel.Gamma && !IsFloat(out) && gamut != pixel.Layout{}:
		gamut.Transfer, gamut.Gamma = in.Transfer, in.Gamma
	}
	return gamut
}

// keepsColorSpace reports whether integers can be written with the colour tags or the profile that they came with.
func (s Stills) keepsColorSpace(format imagefile.Format, in pixel.Layout, from Origin) bool {
	// HDR and linear light would show banding if they were rounded to 8 bits.
	hasEightBits := s.Bits == 8 || !format.Holds(16)
	isRounded := hasEightBits && pixel.Bits(in) > 8
	if keptTags(format, in, from) != (metadata.Color{}) {
		return !pixel.IsHDR(in) || s.Bits != 8
	}
	return s.keptProfile(format, in, from) != nil && (!isRounded || !pixel.IsHDR(in) && !pixel.IsLinear(in))
}

// keptTags returns the input's colour tags, if the output can hold them and they describe l.
func keptTags(format imagefile.Format, l pixel.Layout, from Origin) metadata.Color {
	stated, _ := from.ColorTags.Layout() // the decoder has checked them
	if format != imagefile.PNG || !pixel.SameColor(stated, l) {
		return metadata.Color{}
	}
	return from.ColorTags
}

// keptProfile returns the input's profile, if the output can hold it and it describes l.
func (s Stills) keptProfile(format imagefile.Format, l pixel.Layout, from Origin) *iccprofile.Profile {
	p := from.Profile
	if p == nil || s.To != AsInput || !format.HoldsProfile() || !pixel.SameColor(p.Color, l) {
		return nil
	}
	if IsFloat(l) && p.Kind != iccprofile.Exact {
		return nil
	}
	return p
}

// colorTags returns what a file says of the colour of frames like l. sRGB needs no tag.
func (s Stills) colorTags(format imagefile.Format, l pixel.Layout, from Origin) (metadata.Color, *iccprofile.Profile) {
	tags, profile := keptTags(format, l, from), s.keptProfile(format, l, from)
	switch {
	case tags != metadata.Color{}:
	case pixel.IsHDR(l):
		tags.Primaries, tags.Transfer = pixel.PrimariesCode(pixel.PrimariesOf(l)), pixel.TransferCode(l.Transfer)
		tags.VideoRange = l.VideoRange
	case profile == nil && pixel.PrimariesOf(l) != pixel.Rec709:
		profile = iccprofile.For(l)
	}
	return tags, profile
}
