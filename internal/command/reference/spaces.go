package reference

// inSpace runs an effect that needs linear light, or else encoded values, and
// returns its result to the working space.
func (c Context) inSpace(linear bool, img *Image, effect func(*Image) *Image) *Image {
	if linear == c.Linear {
		return effect(img)
	}
	there, back := Encode, Decode
	if linear {
		there, back = Decode, Encode
	}
	convert := func(img *Image, curve func(float64) float64) *Image {
		return img.Map(func(p Pixel) Pixel { return c.fromStraight(c.toStraight(p).mapColor(curve)) })
	}
	return convert(effect(convert(img, there)), back)
}
