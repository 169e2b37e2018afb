package imagefile

import (
	"bytes"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// convertToSRGB rewrites the pixels, which rasterOf made from file.image, of a grey or CMYK file that has a
// profile. It runs the profile's pipeline itself because imaging.ConvertToSRGB truncates, which darkens by
// half a level, and bends colours outside sRGB that viewers clip.
func convertToSRGB(pixels raster, file stored) (err error) {
	defer catch(&err)
	if len(file.Profile) == 0 {
		return nil
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(file.Profile))
	if err != nil || profile.IsSRGB() {
		return err
	}
	isCMYK := file.inks.pix != nil
	space, channels := icc.ColorSpaceGray, 1
	if isCMYK {
		space, channels = icc.ColorSpaceCMYK, 4
	}
	if profile.Header.DataColorSpace != space || !isCMYK && !pixels.gray() {
		return errOtherColors
	}
	const blackPoint, clamp, mapGamut, optimize = true, true, false, true
	toSRGB, err := profile.CreateTransformerToSRGB(
		icc.RelativeColorimetricRenderingIntent, blackPoint, channels, clamp, mapGamut, optimize)
	switch {
	case err != nil:
		return err
	case isCMYK:
		convertInks(pixels, file.inks, toSRGB)
	default:
		convertGray(pixels, toSRGB)
	}
	return nil
}

func quantize(v float64, full uint32) uint32 {
	return uint32(min(max(v, 0), 1)*float64(full) + 0.5)
}

// convertGray uses one curve for all three channels, so that grey stays grey.
func convertGray(r raster, p *icc.Pipeline) {
	curve := make([]uint32, r.full()+1)
	for v := range curve {
		_, green, _ := p.Transform(float64(v)/float64(r.full()), 0, 0)
		curve[v] = quantize(green, r.full())
	}
	eachRow(r.height, func(y int) {
		for px := r.row(y); len(px) > 0; px = px[4*r.depth:] {
			v := curve[r.get(px, 0)]
			for c := range 3 {
				r.set(px, c, v)
			}
		}
	})
}

func convertInks(dst, src raster, p *icc.Pipeline) {
	eachRow(dst.height, func(y int) {
		inks, out := src.row(y), dst.row(y)
		var from, to [4]float64
		for i := 0; i < 4*dst.width; i += 4 {
			for c := range from {
				from[c] = float64(src.get(inks, i+c)) / float64(src.full())
			}
			p.TransformGeneral(to[:], from[:])
			for c := range 3 {
				dst.set(out, i+c, quantize(to[c], dst.full()))
			}
		}
	})
}
