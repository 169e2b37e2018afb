package reference

import "math"

// SSSParams are the parameters of SSS. None has a default.
type SSSParams struct {
	Strength, Correction float64
	// Blend is the scattered light's share of red, green and blue.
	Blend [3]float64
}

// SSS is screen-space subsurface scattering. Depth and mask are read from
// channel 0 and may have any size. A depth that is not finite or not positive
// is background. A nil mask means alpha under Data, and 1 otherwise.
func (c Context) SSS(img, depth, mask *Image, p SSSParams) *Image {
	s := scatterer{
		params: p,
		w:      img.W,
		h:      img.H,
		depth:  depth.Map(withBackground),
		mask:   c.skinMask(img, mask),
	}
	in := img.Map(c.toStraight)
	halfW, halfH := in.reduced(2)
	scattered := s.pass(s.pass(in, horizontal, halfW, halfH), vertical, in.W, in.H)

	return generate(in.W, in.H, func(x, y int) Pixel {
		if s.read(s.mask, float64(x)+0.5, float64(y)+0.5)[0] <= 0 {
			return c.limit(img.At(x, y))
		}
		out, soft := in.At(x, y), scattered.At(x, y)
		for i, share := range p.Blend {
			out[i] = mix(out[i], soft[i], share)
		}
		return c.fromStraight(out, img.At(x, y))
	})
}

func withBackground(depth Pixel) Pixel {
	if d := depth[0]; d > 0 && !math.IsInf(d, 1) {
		return Pixel{d}
	}
	return Pixel{maxValue}
}

func (c Context) skinMask(img, mask *Image) *Image {
	switch {
	case mask != nil:
		return mask.Map(func(p Pixel) Pixel { return Pixel{clamp(p[0], maxValue)} })
	case c.Alpha == Data:
		return img.Map(func(p Pixel) Pixel { return Pixel{c.limit(p)[alpha]} })
	default:
		return img.Map(func(Pixel) Pixel { return Pixel{1} })
	}
}

// scatterer holds what the two passes share. Its positions are in pixels of the
// full-size picture, w×h.
type scatterer struct {
	params      SSSParams
	w, h        int
	depth, mask *Image
}

func (s scatterer) read(img *Image, x, y float64) Pixel {
	return img.sample(rescale(x, s.w, img.W), rescale(y, s.h, img.H))
}

// pass scatters src along one axis into a w×h image.
func (s scatterer) pass(src *Image, along axis, w, h int) *Image {
	taps := []tap{{-1, 0.006}, {-0.6667, 0.061}, {-0.3333, 0.242}, {0.3333, 0.242}, {0.6667, 0.061}, {1, 0.006}}
	return generate(w, h, func(i, j int) Pixel {
		x, y := center(i, w, s.w), center(j, h, s.h)
		color, depth, mask := s.read(src, x, y), s.read(s.depth, x, y)[0], s.read(s.mask, x, y)[0]
		reach := 0.0125 * s.params.Strength * mask / depth

		sum := color.times(0.382)
		for _, t := range taps {
			qx, qy := x+t.offset*reach*along.x, y+t.offset*reach*along.y
			gap := min(s.params.Correction*math.Abs(depth-s.read(s.depth, qx, qy)[0]), 1)
			sum = sum.add(s.read(src, qx, qy).mix(color, gap).times(t.weight))
		}
		return sum
	})
}
