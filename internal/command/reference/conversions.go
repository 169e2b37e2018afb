package reference

import "math"

// A Space says whether colour values are sRGB-encoded or proportional to light.
type Space int

// The spaces.
const (
	Encoded Space = iota
	Linear
)

// Decode converts an sRGB-encoded value to linear light. The curve continues above 1.
func Decode(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// Encode converts linear light to an sRGB-encoded value. The curve continues above 1.
func Encode(v float64) float64 {
	if v <= 0.0031308 {
		return v * 12.92
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}

// Convert takes an image from one space to another.
func (c Context) Convert(img *Image, from, to Space) *Image {
	if from == to {
		return img
	}
	return img.Map(func(p Pixel) Pixel { return c.convert(p, to) })
}

// convert treats the covered part of a premultiplied pixel as straight colour, and its emissive part as opaque.
func (c Context) convert(p Pixel, to Space) Pixel {
	p = c.limit(p)
	a := p[alpha]
	if c.Alpha != Premultiplied {
		a = 1
	}
	return c.limit(p.mapColor(func(v float64) float64 {
		switch {
		case v == 0:
			return 0
		case v <= a && to == Linear:
			return a * Decode(v/a)
		case v <= a:
			return a * Encode(v/a)
		case to == Linear:
			return a + Decode(v) - Decode(a)
		}
		return Encode(v - a + Decode(a))
	}))
}

// inSpace runs an effect in the space that it needs, and returns its result to the working space.
func (c Context) inSpace(s Space, img *Image, effect func(*Image) *Image) *Image {
	return c.Convert(effect(c.Convert(img, c.Working, s)), s, c.Working)
}

func (p Pixel) brightest() float64 { return max(p[0], p[1], p[2]) }

// weight is what a premultiplied pixel is divided by. Colour above alpha is emissive (additive).
func (p Pixel) weight() float64 {
	if m, a := p.brightest(), p[alpha]; m > a {
		return 1 - (1-a)*a/m
	}
	return p[alpha]
}

// perPixel runs an effect that maps straight colour and keeps alpha.
func (c Context) perPixel(p Pixel, f func(Pixel) Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha != Premultiplied {
		return c.limit(f(p).withAlpha(p[alpha]))
	}
	w := p.weight()
	lit, dark := c.limit(f(c.limit(p.withAlpha(w).unpremultiply()))), c.limit(f(Pixel{}))
	return c.limit(lit.times(w).add(dark.times(p[alpha] - w)).withAlpha(p[alpha]))
}

// toStraight prepares an input for an effect that scatters straight colour. Alpha 0 counts as opaque.
func (c Context) toStraight(p Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha != Premultiplied {
		return p
	}
	if p[alpha] == 0 {
		return p.withAlpha(1)
	}
	return c.limit(p.withAlpha(p.weight()).unpremultiply())
}

// fromStraight finishes such an effect's result.
func (c Context) fromStraight(p, input Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha == Premultiplied {
		return p.premultiply().withAlpha(c.limit(input)[alpha])
	}
	return p
}
