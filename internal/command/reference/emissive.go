package reference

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
