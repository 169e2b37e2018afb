package reference

// inSpace runs an effect that needs linear light, or else encoded values, and
// returns its result to the working space.
func (c Context) inSpace(linear bool, img *Image, effect func(*Image) *Image) *Image {
	if linear == c.Linear {
		return effect(img)
	}
	convert := func(img *Image, toLinear bool) *Image {
		return img.Map(func(p Pixel) Pixel { return c.Recode(p, toLinear) })
	}
	return convert(effect(convert(img, linear)), !linear)
}
