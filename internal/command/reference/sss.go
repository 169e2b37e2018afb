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
	s := scatterer{params: p, w: img.W, h: img.H, depth: depth.Map(withBackground), mask: c.skinMask(img, mask)}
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

// SkinParams are the parameters of Skin. None has a default.
type SkinParams struct {
	Width, FOV        float64
	Strength, Falloff [3]float64
}

// Reach is how many pixels light travels at a depth, in a picture of a height.
func (p SkinParams) Reach(height int, depth float64) float64 {
	return min(p.Width/depth*float64(height)/(2*math.Tan(p.FOV/2*math.Pi/180)), float64(max(512, height/2)))
}

// share integrates a channel's diffusion profile on one side, up to a fraction of the reach.
func (p SkinParams) share(channel int, part float64) float64 {
	lobes := [...]struct{ variance, weight float64 }{{0.0484, 0.1}, {0.187, 0.118}, {0.567, 0.113}, {1.99, 0.358}, {7.41, 0.078}}
	integral := func(to float64) (sum float64) {
		for _, lobe := range lobes {
			sum += lobe.weight / math.Sqrt(lobe.variance) * math.Erf(3*to/(0.001+p.Falloff[channel])/math.Sqrt(2*lobe.variance))
		}
		return sum
	}
	return p.Strength[channel] / 2 * integral(min(part, 1)) / integral(1)
}

// Skin is separable subsurface scattering. Depth and mask are as for SSS, but of the picture's size.
func (c Context) Skin(img, depth, mask *Image, p SkinParams) *Image {
	depth, mask = depth.Map(withBackground), c.skinMask(img, mask)
	pass := func(in *Image, dx, dy int) *Image {
		skin := func(x, y int) float64 { return min(mask.At(x, y)[0], 1) * c.coverage(in.At(x, y)) }
		return generate(in.W, in.H, func(x, y int) Pixel {
			out, own := in.At(x, y), depth.At(x, y)[0]
			reach := p.Reach(in.H, own)
			for i := -int(reach + 0.5); i <= int(reach+0.5); i++ {
				qx, qy, far := x+i*dx, y+i*dy, math.Abs(float64(i))
				open := min(skin(x, y), skin(qx, qy)) * (1 - smoothstep(0.5, 1, math.Abs(depth.At(qx, qy)[0]-own)/p.Width))
				if i == 0 || open == 0 || qx < 0 || qy < 0 || qx >= in.W || qy >= in.H {
					continue
				}
				for ch := range 3 {
					weight := p.share(ch, (far+0.5)/reach) - p.share(ch, (far-0.5)/reach)
					out[ch] += open * weight * (in.At(qx, qy)[ch] - in.At(x, y)[ch])
				}
			}
			return out
		})
	}
	return c.inSpace(Linear, img, func(img *Image) *Image {
		return zip(pass(pass(img.Map(c.toStraight), 1, 0), 0, 1), img, c.fromStraight)
	})
}
