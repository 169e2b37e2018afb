package reference

import "math"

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
