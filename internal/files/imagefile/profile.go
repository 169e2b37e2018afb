package imagefile

import (
	"bytes"
	"errors"
	"math"

	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// convertToSRGB rewrites pixels, which rasterOf made from file.image. It runs
// the profile's pipeline itself because imaging.ConvertToSRGB truncates, which
// darkens by half a level, and bends colours outside sRGB that viewers clip.
func convertToSRGB(pixels raster, file stored) (err error) {
	defer catch(&err)
	isCMYK := file.inks.pix != nil
	toSRGB, space, err := pipelineFor(file)
	switch {
	case toSRGB == nil:
		return err
	case isCMYK != (space == icc.ColorSpaceCMYK), space == icc.ColorSpaceGray && !pixels.gray():
		return errors.New("it is for another kind of colour than the pixels have")
	case isCMYK:
		convertInks(pixels, file.inks, toSRGB)
	case space == icc.ColorSpaceGray:
		convertGray(pixels, toSRGB)
	case nearlyIdentity(toSRGB):
	case pixels.depth == 1:
		convertRGB8(pixels, toSRGB)
	default:
		convertRGB16(pixels, toSRGB)
	}
	return nil
}

// pipelineFor returns nil for a file that is untagged or plainly sRGB.
func pipelineFor(file stored) (*icc.Pipeline, icc.ColorSpace, error) {
	if file.profileErr != nil || len(file.Profile) == 0 {
		return nil, 0, file.profileErr
	}
	profile, err := icc.DecodeProfile(bytes.NewReader(file.Profile))
	if err != nil || profile.IsSRGB() {
		return nil, 0, err
	}
	space := profile.Header.DataColorSpace
	channels := map[icc.ColorSpace]int{icc.ColorSpaceGray: 1, icc.ColorSpaceRGB: 3, icc.ColorSpaceCMYK: 4}[space]
	const blackPoint, clamp, mapGamut, optimize = true, true, false, true
	toSRGB, err := profile.CreateTransformerToSRGB(
		icc.RelativeColorimetricRenderingIntent, blackPoint, channels, clamp, mapGamut, optimize)
	if err != nil {
		return nil, 0, err
	}
	return toSRGB, space, nil
}

// hasRGBProfile reports whether the file's profile is one that RGB pixels can be written with.
func hasRGBProfile(file stored) (ok bool) {
	defer catch(new(error))
	profile, err := icc.DecodeProfile(bytes.NewReader(file.Profile))
	return err == nil && file.inks.pix == nil && profile.Header.DataColorSpace == icc.ColorSpaceRGB
}

// isSRGB is true of no profile too.
func isSRGB(profile []byte) (ok bool) {
	defer catch(new(error))
	toSRGB, _, err := pipelineFor(stored{Blocks: metadata.Blocks{Profile: profile}})
	return err == nil && (toSRGB == nil || nearlyIdentity(toSRGB))
}

// hasSRGBPrimaries reports whether a profile, whatever its curve, mixes no channel into another.
func hasSRGBPrimaries(file stored) (ok bool) {
	defer catch(new(error))
	toSRGB, space, err := pipelineFor(file)
	if toSRGB == nil || space != icc.ColorSpaceRGB {
		return err == nil
	}
	_, grey, _ := toSRGB.Transform(0.5, 0.5, 0.5)
	_, green, blue := toSRGB.Transform(0.8, 0.5, 0.5)
	red, _, _ := toSRGB.Transform(0.5, 0.8, 0.5)
	return max(math.Abs(red-grey), math.Abs(green-grey), math.Abs(blue-grey)) < 1.0/255
}

// nearlyIdentity recognises the many sRGB profiles that round its curve or its
// primaries, so that their files come through exact.
func nearlyIdentity(p *icc.Pipeline) bool {
	const tolerance = 3.0 / 255 // a true gamma of 2.2 is 9 levels off in the shadows
	levels := [...]float64{0, 0.03, 0.06, 0.12, 0.25, 0.5, 0.75, 1}
	for _, r := range levels {
		for _, g := range levels {
			for _, b := range levels {
				x, y, z := p.Transform(r, g, b)
				if max(math.Abs(x-r), math.Abs(y-g), math.Abs(z-b)) > tolerance {
					return false
				}
			}
		}
	}
	return true
}

func quantize(v float64, full uint32) uint32 {
	return uint32(min(max(v, 0), 1)*float64(full) + 0.5)
}

func convertRGB8(r raster, p *icc.Pipeline) {
	// A transform costs several powers, and photos repeat their colours.
	const cacheBits = 16
	type memo struct {
		key uint32
		rgb [3]byte
	}
	inBands(r.height, func(top, bottom int) {
		cache := make([]memo, 1<<cacheBits)
		for y := top; y < bottom; y++ {
			for px := r.row(y); len(px) > 0; px = px[4:] {
				key := 1<<24 | uint32(px[0])<<16 | uint32(px[1])<<8 | uint32(px[2])
				m := &cache[key*0x9e3779b1>>(32-cacheBits)] // Fibonacci hashing
				if m.key != key {
					red, green, blue := p.Transform(float64(px[0])/255, float64(px[1])/255, float64(px[2])/255)
					*m = memo{key, [3]byte{byte(quantize(red, 255)), byte(quantize(green, 255)), byte(quantize(blue, 255))}}
				}
				*(*[3]byte)(px) = m.rgb
			}
		}
	})
}

func convertRGB16(r raster, p *icc.Pipeline) {
	const full = 0xffff
	eachRow(r.height, func(y int) {
		for px := r.row(y); len(px) > 0; px = px[8:] {
			red, green, blue := p.Transform(float64(r.get(px, 0))/full, float64(r.get(px, 1))/full, float64(r.get(px, 2))/full)
			r.set(px, 0, quantize(red, full))
			r.set(px, 1, quantize(green, full))
			r.set(px, 2, quantize(blue, full))
		}
	})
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
