package imagefile

import (
	"errors"
	"fmt"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

var errOtherColors = errors.New("it is for another kind of colour than the pixels have")

// manageColor gives the frame's layout the file's colour space. A profile that can't be used gives a warning.
func manageColor(p *codec.Picture, q codec.Request) {
	describe, assumed := describeIntegers, "sRGB"
	if isFloat(p.Frame) {
		describe, assumed = describeFloats, "Rec. 709"
	}
	color, err := describe(p, q)
	if err != nil {
		p.Warn(fmt.Sprintf("the colour profile can't be used, so %s is assumed: %s", assumed, firstLine(err.Error())))
	}
	p.Layout = pixel.WithColor(p.Layout, color)
}

// rgbProfileOf returns nil for a file that has none, or has one for grey or CMYK.
func rgbProfileOf(p *codec.Picture) (*iccprofile.Profile, error) {
	switch {
	case p.ProfileErr != nil:
		return nil, p.ProfileErr
	case !iccprofile.IsRGB(p.Blocks.Profile):
		return nil, nil
	case codec.Pix(p.CMYK) != nil:
		return nil, errOtherColors
	}
	return iccprofile.Parse(p.Blocks.Profile)
}

// describeIntegers returns the colour space, and sets Profile and Widened. It converts the samples only
// if no layout can say what they mean.
func describeIntegers(p *codec.Picture, q codec.Request) (color pixel.Layout, _ error) {
	profile, err := rgbProfileOf(p)
	switch {
	case p.ColorTags != metadata.Color{}:
		// Tags override a profile, which is kept beside them if it agrees.
		color, _ = p.ColorTags.Layout() // UseColorTags has checked them
		if profile != nil && profile.Kind == iccprofile.Exact && pixel.SameColor(profile.Color, color) {
			p.Profile = profile
		}
		return color, nil
	case err != nil:
		return color, err
	case profile == nil:
		return color, convertToSRGB(p)
	}
	switch kind, bits := profile.Kind, pixel.Bits(p.Layout); {
	case kind == iccprofile.Exact:
		p.Profile = profile
	case q.Overridden:
	case kind == iccprofile.LookUpTable && q.KeepLookUpTable:
		p.Profile = profile
	case kind == iccprofile.CustomCurves:
		p.Frame = mapped(p.Frame, profile.FromCustomCurves(bits), 2)
		p.Profile, p.Widened = profile, bits == 8
	default:
		color, convert := profile.FromLookUpTable()
		p.Frame, p.Widened = converted(p.Frame, convert), bits == 8
		return color, nil
	}
	return profile.Color, nil
}

// describeFloats takes only a profile's primaries, since floats are linear light whatever its curves say.
func describeFloats(p *codec.Picture, _ codec.Request) (color pixel.Layout, _ error) {
	profile, err := rgbProfileOf(p)
	switch {
	case profile == nil:
		return color, err
	case profile.Kind != iccprofile.Exact && profile.Kind != iccprofile.CustomCurves:
		return color, errors.New("it is a look-up table, and floats are linear light")
	case profile.Kind == iccprofile.Exact && profile.Color.Transfer == pixel.LinearLight:
		p.Profile = profile
	}
	return pixel.Layout{Primaries: profile.Color.Primaries}, nil
}
