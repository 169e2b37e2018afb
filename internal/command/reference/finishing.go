package reference

import (
	"image"
	"math"
)

// Sharpen is contrast-adaptive, over a pixel and its four neighbours.
func (c Context) Sharpen(img *Image, amount float64) *Image {
	return c.filter(Encoded, img, func(in *Image, x, y int) (out Pixel) {
		for i, own := range in.At(x, y) {
			w, e, n, s := in.At(x-1, y)[i], in.At(x+1, y)[i], in.At(x, y-1)[i], in.At(x, y+1)[i]
			high := max(own, w, e, n, s)
			low := min(own, w, e, n, s)
			k := -amount / 5 * math.Sqrt(clamp(min(low, 1-high)/high, 1))
			if high > 1 {
				k = -amount / 5 * min(math.Sqrt(1-1/high), low/high)
			}
			out[i] = (own + k*(w+e+n+s)) / (1 + 4*k)
		}
		return out
	})
}

// Vignette fades to a colour, from start of the way to the corners.
func (c Context) Vignette(img *Image, amount, start float64, color Pixel) *Image {
	to := c.parameter(color.withAlpha(1))
	return c.mapAt(c.Working, img, func(p Pixel, x, y int) Pixel {
		radius := math.Hypot(center(x, img.W, 2)-1, center(y, img.H, 2)-1) / math.Sqrt2
		return p.mix(to, amount*color[alpha]*smoothstep(start, 1, radius))
	})
}

// Aberration moves red outwards and blue inwards, by a fraction of the height at the corners.
func (c Context) Aberration(img *Image, amount float64) *Image {
	w, h := float64(img.W), float64(img.H)
	k := 2 * amount * h / math.Hypot(w, h)
	return c.filter(c.Working, img, func(in *Image, x, y int) (out Pixel) {
		for i, scale := range []float64{1 - k, 1, 1 + k} {
			p := in.sample(mix(w/2, float64(x)+0.5, scale), mix(h/2, float64(y)+0.5, scale))
			out[i], out[alpha] = p[i], max(out[alpha], p[alpha])
		}
		return out
	})
}

// A BlendMode gives a channel's value where two pixels overlap, from its premultiplied values and their alphas.
// Nil is the normal mode, which only mixes.
type BlendMode func(under, over, underAlpha, overAlpha float64) float64

// Blend resizes an overlay in the same alpha form to a rectangle, and composites it over img as CSS does.
func (c Context) Blend(img, overlay *Image, r image.Rectangle, mode BlendMode, opacity float64) *Image {
	if mode == nil {
		c, mode = c.signed(), func(_, over, underAlpha, _ float64) float64 { return over * underAlpha }
	}
	premultiplied := c
	if c.Alpha == Straight {
		premultiplied.Alpha = Premultiplied
	}
	overlay = premultiplied.Scale(overlay.Map(c.toPremultiplied), r.Dx(), r.Dy(), Bicubic)
	return c.filter(c.Working, img, func(in *Image, x, y int) Pixel {
		under, over := in.At(x, y), overlay.At(x-r.Min.X, y-r.Min.Y)
		if !image.Pt(x, y).In(r) {
			return under
		}
		underAlpha, overAlpha := c.coverage(under), opacity*c.coverage(over)
		out := under.times(1 - overAlpha).add(over.times(opacity * (1 - underAlpha)))
		for i := range 3 {
			out[i] += mode(under[i], opacity*over[i], underAlpha, overAlpha)
		}
		out[alpha] += underAlpha * overAlpha
		return out
	})
}

// Denoise is non-local means over 5×5, with patches of 3×3. sigma is the noise's, from 0 to 1.
func (c Context) Denoise(img *Image, sigma float64) *Image {
	if sigma == 0 {
		return img.Map(c.limit)
	}
	return c.filter(Encoded, img, func(in *Image, x, y int) (sum Pixel) {
		total := 0.0
		for i := range 25 {
			qx, qy, distance := x+i%5-2, y+i/5-2, 0.0
			for j := range 9 {
				d := in.At(x+j%3-1, y+j/3-1).sub(in.At(qx+j%3-1, qy+j/3-1))
				distance += (d[0]*d[0] + d[1]*d[1] + d[2]*d[2]) / (27 * sigma * sigma)
			}
			weight := math.Exp(-max(distance-1.5, 0) / 1.3)
			sum, total = sum.add(in.At(qx, qy).times(weight)), total+weight
		}
		return sum.times(1 / total)
	})
}

// Fog mixes in a colour by depth, which is of the picture's size.
func (c Context) Fog(img, depth *Image, density, start, opacity float64, color Pixel) *Image {
	to := color.mapColor(Decode)
	return c.mapAt(Linear, img, func(p Pixel, x, y int) Pixel {
		distance := max(withBackground(depth.At(x, y))[0]-start, 0)
		return p.mix(to, opacity*color[alpha]*(1-math.Exp(-density*distance)))
	})
}

// DistanceFromEye turns depth into that, for a vertical field of view in degrees. With 0 it stays as it is.
func DistanceFromEye(depth *Image, fov float64) *Image {
	side := 2 * math.Tan(fov*math.Pi/360) / float64(depth.H)
	return generate(depth.W, depth.H, func(x, y int) Pixel {
		offAxis := side * math.Hypot(float64(x)+0.5-float64(depth.W)/2, float64(y)+0.5-float64(depth.H)/2)
		return withBackground(depth.At(x, y)).times(math.Hypot(offAxis, 1))
	})
}

// Within keeps img where the first channel of inside is 1, and restores original where it is 0.
func (c Context) Within(img, original, inside *Image, invert bool) *Image {
	c = c.signed()
	return generate(img.W, img.H, func(x, y int) Pixel {
		kept := min(inside.At(x, y)[0], 1)
		if invert {
			kept = 1 - kept
		}
		return c.fromPremultiplied(c.toPremultiplied(original.At(x, y)).mix(c.toPremultiplied(img.At(x, y)), kept))
	})
}

// FeatheredRect is a w×h mask that is 1 inside x/y/width/height, and fades outwards over feather pixels.
func FeatheredRect(w, h int, rect [4]float64, feather float64) *Image {
	outside := func(pixel int, start, length float64) float64 {
		return max(math.Abs(float64(pixel)+0.5-start-length/2)-length/2, 0)
	}
	return generate(w, h, func(x, y int) Pixel {
		return Pixel{1 - smoothstep(0, feather, math.Hypot(outside(x, rect[0], rect[2]), outside(y, rect[1], rect[3])))}
	})
}

// FeatheredMask brings a mask to w×h, and blurs it with a Gaussian whose 3 sigma are feather pixels.
func FeatheredMask(w, h int, mask *Image, feather float64) *Image {
	data := Context{Alpha: Data, FloatBits: 32}
	prefiltered := data.Scale(mask, min(w, mask.W), min(h, mask.H), Bicubic)
	return data.Gaussian(Resample(prefiltered, w, h), feather/3, int(feather)+1)
}
