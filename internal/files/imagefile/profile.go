package imagefile

import (
	"bytes"

	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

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
