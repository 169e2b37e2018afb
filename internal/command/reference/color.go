package reference

// Color adjusts brightness, saturation and contrast. Luminance is taken before
// brightening, so brightness does nothing at saturation 0.
func (c Context) Color(img *Image, brightness, saturation, contrast float64) *Image {
	return c.eachPixel(img, func(p Pixel) Pixel {
		grey := p.luminance()
		return p.mapColor(func(v float64) float64 { return mix(0.5, mix(grey, v*brightness, saturation), contrast) })
	})
}
