package reference

import "math"

// Alpha says what an image's fourth channel means.
type Alpha int

const (
	// Straight alpha is coverage, and colour is not multiplied by it.
	Straight Alpha = iota
	// Premultiplied alpha is coverage, and colour is multiplied by it.
	Premultiplied
	// Data alpha is a value of its own, which passes through. Colour is opaque.
	Data
)

// Context holds the conventions that effects run under. Each effect takes and
// returns images in the working space and in the context's alpha form. It clamps
// both to its range with NaN as 0, and alpha to 1 unless it is Data.
type Context struct {
	Alpha Alpha
	// Working is the working space. Colour parameters, which are straight sRGB, are converted to it.
	Working Space
	// FloatBits is 16 or 32 if the picture is stored as such floats. With 32 the
	// range is 0..1e10, and else 0..65504.
	FloatBits int

	keepsNegatives bool
}

// signed returns the context of an effect that only moves or averages pixels, which keeps a float's negative colour.
func (c Context) signed() Context {
	c.keepsNegatives = c.FloatBits > 0
	return c
}

// Copy returns its input. It clamps as any effect does, except that finite floats stay as they are.
func (c Context) Copy(img *Image) *Image {
	return img.Map(func(p Pixel) Pixel {
		limited := c.limit(p)
		for i, v := range p {
			if c.FloatBits > 0 && !math.IsNaN(v) && !math.IsInf(v, 0) {
				limited[i] = v
			}
		}
		return limited
	})
}

func (c Context) limit(p Pixel) Pixel {
	largest := float64(maxValue)
	if c.FloatBits == 32 {
		largest = maxFloatValue
	}
	p = p.mapColor(func(v float64) float64 {
		if c.keepsNegatives && v < 0 && !math.IsInf(v, 0) {
			return max(v, -largest)
		}
		return clamp(v, largest)
	})
	if c.Alpha == Data {
		return p.withAlpha(clamp(p[alpha], largest))
	}
	return p.withAlpha(clamp(p[alpha], 1))
}

// toPremultiplied readies an input for an effect that combines pixels.
func (c Context) toPremultiplied(p Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha == Straight {
		return p.premultiply()
	}
	return p
}

// fromPremultiplied finishes the result of an effect that combines pixels.
// Alpha is clamped before colour is divided by it.
func (c Context) fromPremultiplied(p Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha == Straight {
		return c.limit(p.unpremultiply())
	}
	return p
}

// combine runs an effect that mixes pixels and keeps the image's size.
func (c Context) combine(img *Image, effect func(*Image) *Image) *Image {
	in := img.Map(c.toPremultiplied)
	out := effect(in)
	if c.Alpha == Data {
		out = zip(out, in, func(result, input Pixel) Pixel { return result.withAlpha(input[alpha]) })
	}
	return out.Map(c.fromPremultiplied)
}

// combineIn is combine for an effect that needs a space.
func (c Context) combineIn(s Space, img *Image, effect func(*Image) *Image) *Image {
	return c.inSpace(s, img, func(img *Image) *Image { return c.combine(img, effect) })
}

// filter is combineIn for an effect that computes one pixel at a time.
func (c Context) filter(s Space, img *Image, at func(in *Image, x, y int) Pixel) *Image {
	return c.combineIn(s, img, func(in *Image) *Image {
		return generate(in.W, in.H, func(x, y int) Pixel { return at(in, x, y) })
	})
}

// mapAt runs a per-pixel effect on straight colour.
func (c Context) mapAt(s Space, img *Image, f func(p Pixel, x, y int) Pixel) *Image {
	return c.inSpace(s, img, func(img *Image) *Image {
		return generate(img.W, img.H, func(x, y int) Pixel {
			return c.perPixel(img.At(x, y), func(p Pixel) Pixel { return f(p, x, y) })
		})
	})
}

// mapIn is mapAt for an effect that ignores the position.
func (c Context) mapIn(s Space, img *Image, f func(Pixel) Pixel) *Image {
	return c.mapAt(s, img, func(p Pixel, _, _ int) Pixel { return f(p) })
}

func (c Context) coverage(p Pixel) float64 {
	if c.Alpha == Data {
		return 1
	}
	return p[alpha]
}

// parameter converts a straight sRGB colour to the premultiplied working space.
func (c Context) parameter(color Pixel) Pixel {
	if c.Working == Linear {
		color = color.mapColor(Decode)
	}
	if c.Alpha == Data {
		return color.withAlpha(1)
	}
	return color.premultiply()
}
