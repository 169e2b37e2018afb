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
			k := -amount / 5 * math.Sqrt(clamp(min(own, w, e, n, s, 1-high)/high, 1))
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
type BlendMode func(under, over, underAlpha, overAlpha float64) float64

// Blend resizes an overlay in the same alpha form to a rectangle, and composites it over img as CSS does.
func (c Context) Blend(img, overlay *Image, r image.Rectangle, mode BlendMode, opacity float64) *Image {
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
