package reference

// Color adjusts brightness, saturation and contrast. Luminance is taken before
// brightening, so brightness does nothing at saturation 0.
func (c Context) Color(img *Image, brightness, saturation, contrast float64) *Image {
	return img.Map(func(p Pixel) Pixel {
		p = c.toStraight(p)
		grey := p.luminance()
		return c.fromStraight(p.mapColor(func(v float64) float64 {
			return mix(0.5, mix(grey, v*brightness, saturation), contrast)
		}))
	})
}
