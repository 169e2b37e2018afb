package reference

func (p Pixel) brightest() float64 { return max(p[0], p[1], p[2]) }

// weight is what a premultiplied pixel is divided by. Its colour above alpha is light with no coverage.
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

func (c Context) eachPixel(img *Image, f func(Pixel) Pixel) *Image {
	return img.Map(func(p Pixel) Pixel { return c.perPixel(p, f) })
}

// filled readies an input for an effect that scatters straight colour, to which no coverage
// is the same as all of it.
func (c Context) filled(p Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha != Premultiplied {
		return p
	}
	if p[alpha] == 0 {
		return p.withAlpha(1)
	}
	return c.limit(p.withAlpha(p.weight()).unpremultiply())
}

// unfilled finishes such an effect's result.
func (c Context) unfilled(p, input Pixel) Pixel {
	p = c.limit(p)
	if c.Alpha == Premultiplied {
		return p.premultiply().withAlpha(c.limit(input)[alpha])
	}
	return p
}

// Recode converts a pixel from encoded values to linear light, or back. What coverage holds
// is converted as straight colour, and the light above it as if it were opaque.
func (c Context) Recode(p Pixel, toLinear bool) Pixel {
	p = c.limit(p)
	a := p[alpha]
	if c.Alpha != Premultiplied {
		a = 1
	}
	return c.limit(p.mapColor(func(v float64) float64 {
		switch {
		case v == 0:
			return 0
		case v <= a && toLinear:
			return a * Decode(v/a)
		case v <= a:
			return a * Encode(v/a)
		case toLinear:
			return a + Decode(v) - Decode(a)
		}
		return Encode(v - a + Decode(a))
	}))
}
