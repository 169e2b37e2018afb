package reference

import "math"

// Sharpen is contrast-adaptive, over a pixel and its four neighbours.
func (c Context) Sharpen(img *Image, amount float64) *Image {
	return c.inSpace(false, img, func(img *Image) *Image {
		return c.combine(img, func(in *Image) *Image {
			return generate(in.W, in.H, func(x, y int) (out Pixel) {
				for i, own := range in.At(x, y) {
					w, e, n, s := in.At(x-1, y)[i], in.At(x+1, y)[i], in.At(x, y-1)[i], in.At(x, y+1)[i]
					high := max(own, w, e, n, s)
					k := -amount / 5 * math.Sqrt(clamp(min(own, w, e, n, s, 1-high)/high, 1))
					out[i] = (own + k*(w+e+n+s)) / (1 + 4*k)
				}
				return out
			})
		})
	})
}

// Vignette fades to a colour from a part of the way to the corners.
func (c Context) Vignette(img *Image, amount, start float64, color Pixel) *Image {
	to := c.parameter(color.withAlpha(1))
	return generate(img.W, img.H, func(x, y int) Pixel {
		way := math.Hypot(center(x, img.W, 2)-1, center(y, img.H, 2)-1) / math.Sqrt2
		return c.perPixel(img.At(x, y), func(p Pixel) Pixel { return p.mix(to, amount*color[alpha]*smoothstep(start, 1, way)) })
	})
}

// Aberration moves red outwards and blue inwards, by a share of the height at the corners.
func (c Context) Aberration(img *Image, amount float64) *Image {
	w, h := float64(img.W), float64(img.H)
	k := 2 * amount * h / math.Hypot(w, h)
	return c.combine(img, func(in *Image) *Image {
		return generate(in.W, in.H, func(x, y int) (out Pixel) {
			for i, scale := range []float64{1 - k, 1, 1 + k} {
				p := in.sample(mix(w/2, float64(x)+0.5, scale), mix(h/2, float64(y)+0.5, scale))
				out[i], out[alpha] = p[i], max(out[alpha], p[alpha])
			}
			return out
		})
	})
}

// Blend lays an image of the same size and form over img, as CSS compositing does.
func (c Context) Blend(img, overlay *Image, mode func(under, over float64) float64, opacity float64) *Image {
	return c.combine(img, func(in *Image) *Image {
		return zip(in, overlay.Map(c.toPremultiplied), func(under, over Pixel) Pixel {
			if c.Alpha == Data {
				under[alpha], over[alpha] = 1, 1
			}
			over = over.times(opacity)
			// Light with no coverage is the limit of that with very little.
			under[alpha], over[alpha] = max(under[alpha], 1e-30), max(over[alpha], 1e-30)
			out, both := under.times(1-over[alpha]).add(over.times(1-under[alpha])), under[alpha]*over[alpha]
			for i := range 3 {
				out[i] += both * mode(under.unpremultiply()[i], over.unpremultiply()[i])
			}
			out[alpha] += both
			return out
		})
	})
}
