package reference

// BloomParams are the parameters of Bloom. None has a default.
type BloomParams struct {
	Threshold, Intensity, Spread float64
	Iterations, Downsample       int
}

// Bloom extracts what is brighter than the threshold, blurs it as SpreadBlur
// does and adds it to the image.
func (c Context) Bloom(img *Image, p BloomParams) *Image {
	return c.combine(img, func(in *Image) *Image {
		w, h := in.reduced(p.Downsample)
		bright := Resample(in, w, h).Map(func(v Pixel) Pixel {
			return v.times(clamp(v.luminance()-p.Threshold, 1))
		})
		glow := Resample(spreadPasses(bright, p.Iterations, p.Spread), in.W, in.H)
		return zip(in, glow, func(v, g Pixel) Pixel { return v.add(g.times(p.Intensity)) })
	})
}
