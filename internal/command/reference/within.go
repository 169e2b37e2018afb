package reference

import "math"

// Within keeps img where the first channel of inside is 1, and restores original where it is 0.
func (c Context) Within(img, original, inside *Image, invert bool) *Image {
	return generate(img.W, img.H, func(x, y int) Pixel {
		kept := min(inside.At(x, y)[0], 1)
		if invert {
			kept = 1 - kept
		}
		return c.fromPremultiplied(c.toPremultiplied(original.At(x, y)).mix(c.toPremultiplied(img.At(x, y)), kept))
	})
}

// FeatheredRect is a w×h mask that is 1 inside x/y/width/height, and fades outwards over feather pixels.
func FeatheredRect(w, h int, rect [4]float64, feather float64) *Image {
	outside := func(pixel int, start, length float64) float64 {
		return max(math.Abs(float64(pixel)+0.5-start-length/2)-length/2, 0)
	}
	return generate(w, h, func(x, y int) Pixel {
		return Pixel{1 - smoothstep(0, feather, math.Hypot(outside(x, rect[0], rect[2]), outside(y, rect[1], rect[3])))}
	})
}

// FeatheredMask brings a mask to w×h, and blurs it with a Gaussian whose 3 sigma are feather pixels.
func FeatheredMask(w, h int, mask *Image, feather float64) *Image {
	data := Context{Alpha: Data, FloatBits: 32}
	prefiltered := data.Scale(mask, min(w, mask.W), min(h, mask.H), Bicubic)
	return data.Gaussian(Resample(prefiltered, w, h), feather/3, int(feather)+1)
}
