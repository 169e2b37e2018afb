package imagefile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/kovidgoyal/imaging/prism/meta/icc"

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

// convertToSRGB converts, in place, a grey or CMYK picture that has a profile. It runs the profile's pipeline
// itself because imaging.ConvertToSRGB truncates, which darkens by half a level, and gamut-maps colours
// that viewers clip.
func convertToSRGB(p *codec.Picture) (err error) {
	defer catch(&err)
	if len(p.Blocks.Profile) == 0 {
		return nil
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(p.Blocks.Profile))
	if err != nil || profile.IsSRGB() {
		return err
	}
	isCMYK := codec.Pix(p.CMYK) != nil
	space, channels := icc.ColorSpaceGray, 1
	if isCMYK {
		space, channels = icc.ColorSpaceCMYK, 4
	}
	if profile.Header.DataColorSpace != space || !isCMYK && !codec.IsGray(p.Frame) {
		return errOtherColors
	}
	const blackPoint, clamp, mapGamut, optimize = true, true, false, true
	toSRGB, err := profile.CreateTransformerToSRGB(
		icc.RelativeColorimetricRenderingIntent, blackPoint, channels, clamp, mapGamut, optimize)
	switch {
	case err != nil:
		return err
	case isCMYK:
		convertCMYK(p.Frame, p.CMYK, toSRGB)
	default:
		convertGray(p.Frame, toSRGB)
	}
	return nil
}

func quantize(v float64, full uint32) uint32 {
	return uint32(min(max(v, 0), 1)*float64(full) + 0.5)
}

// convertGray uses one curve for all three channels, so that grey stays grey.
func convertGray(f pixel.Frame, p *icc.Pipeline) {
	s := codec.SampleOf(f)
	curve := make([]uint32, s.Max()+1)
	for v := range curve {
		_, green, _ := p.Transform(float64(v)/float64(s.Max()), 0, 0)
		curve[v] = quantize(green, s.Max())
	}
	codec.EachRow(f.Size.Y, func(y int) {
		for px := codec.Row(f, y); len(px) > 0; px = px[4*s:] {
			v := curve[s.Get(px, 0)]
			for c := range 3 {
				s.Set(px, c, v)
			}
		}
	})
}

func convertCMYK(dst, src pixel.Frame, p *icc.Pipeline) {
	s := codec.SampleOf(dst)
	codec.EachRow(dst.Size.Y, func(y int) {
		inks, out := codec.Row(src, y), codec.Row(dst, y)
		var from, to [4]float64
		for i := 0; i < 4*dst.Size.X; i += 4 {
			for c := range from {
				from[c] = float64(s.Get(inks, i+c)) / float64(s.Max())
			}
			p.TransformGeneral(to[:], from[:])
			for c := range 3 {
				s.Set(out, i+c, quantize(to[c], s.Max()))
			}
		}
	})
}
