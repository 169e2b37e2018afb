package reference

import "math"

// Gaussian blurs with the weights exp(−i²/2σ²) for |i| ≤ radius, divided by
// their sum. Sigma 0 changes nothing.
func (c Context) Gaussian(img *Image, sigma float64, radius int) *Image {
	return c.separable(img, radius, func(i float64) float64 {
		if i == 0 {
			return 1 // The formula is 0/0 here at sigma 0.
		}
		return math.Exp(-i * i / (2 * sigma * sigma))
	})
}

// BoxBlur takes the mean of the (2·radius + 1)² pixels around each pixel.
func (c Context) BoxBlur(img *Image, radius int) *Image {
	return c.separable(img, radius, func(float64) float64 { return 1 })
}

func (c Context) separable(img *Image, radius int, weight func(offset float64) float64) *Image {
	taps := make([]tap, 2*radius+1)
	total := 0.0
	for i := range taps {
		offset := float64(i - radius)
		taps[i] = tap{offset, weight(offset)}
		total += taps[i].weight
	}
	for i := range taps {
		taps[i].weight /= total
	}
	return c.signed().combine(img, func(in *Image) *Image {
		return convolve(convolve(in, horizontal, taps), vertical, taps)
	})
}

// SpreadBlur reduces the image, blurs it with five taps that move apart by
// spread on each iteration, and enlarges it again.
func (c Context) SpreadBlur(img *Image, iterations int, spread float64, downsample int) *Image {
	return c.signed().combine(img, func(in *Image) *Image {
		w, h := in.reduced(downsample)
		return Resample(spreadPasses(Resample(in, w, h), iterations, spread), in.W, in.H)
	})
}

func spreadPasses(img *Image, iterations int, spread float64) *Image {
	for i := range iterations {
		s := 1 + float64(i)*spread
		taps := []tap{{-2 * s, 0.0545}, {-s, 0.2442}, {0, 0.4026}, {s, 0.2442}, {2 * s, 0.0545}}
		img = convolve(convolve(img, vertical, taps), horizontal, taps)
	}
	return img
}

// PyramidBlur halves the image on each iteration and enlarges it once. A new
// pixel is the mean of four taps, size pixels of the larger image from its centre.
func (c Context) PyramidBlur(img *Image, size float64, iterations int) *Image {
	return c.signed().combine(img, func(in *Image) *Image {
		level := in
		for range iterations {
			level = halve(level, size)
		}
		return Resample(level, in.W, in.H)
	})
}

func halve(img *Image, size float64) *Image {
	w, h := img.reduced(2)
	return generate(w, h, func(i, j int) Pixel {
		x, y := center(i, w, img.W), center(j, h, img.H)
		across := img.sample(x-size, y).add(img.sample(x+size, y))
		down := img.sample(x, y-size).add(img.sample(x, y+size))
		return across.add(down).times(0.25)
	})
}
