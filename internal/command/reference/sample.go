package reference

import "math"

// Resample takes one bilinear sample at the centre of each pixel of a w×h image.
// It treats the four channels alike and clamps nothing.
func Resample(img *Image, w, h int) *Image {
	return generate(w, h, func(x, y int) Pixel {
		return img.sample(center(x, w, img.W), center(y, h, img.H))
	})
}

// sample reads bilinearly at a position in pixels, with centres at +0.5.
func (img *Image) sample(x, y float64) Pixel {
	// Clamping first keeps a very distant tap from overflowing an int.
	x, y = clamp(x-0.5, float64(img.W-1)), clamp(y-0.5, float64(img.H-1))
	left, top := math.Floor(x), math.Floor(y)
	i, j := int(left), int(top)
	if x == left && y == top {
		return img.At(i, j)
	}
	upper := img.At(i, j).mix(img.At(i+1, j), x-left)
	lower := img.At(i, j+1).mix(img.At(i+1, j+1), x-left)
	return upper.mix(lower, y-top)
}

// rescale moves a position from a grid of from pixels to a grid of to pixels.
// Multiplying first keeps centres exact when the sizes are equal.
func rescale(position float64, from, to int) float64 {
	return position * float64(to) / float64(from)
}

// center returns where the centre of pixel i of from lies on a grid of to pixels.
func center(i, from, to int) float64 {
	return rescale(float64(i)+0.5, from, to)
}

// reduced returns the image's size divided by d, rounded down and at least 1.
func (img *Image) reduced(d int) (w, h int) {
	return max(img.W/d, 1), max(img.H/d, 1)
}

// axis is a step of one pixel.
type axis struct{ x, y float64 }

var (
	horizontal = axis{x: 1}
	vertical   = axis{y: 1}
)

// tap is one term of a filter, offset pixels along an axis.
type tap struct{ offset, weight float64 }

func convolve(img *Image, along axis, taps []tap) *Image {
	return generate(img.W, img.H, func(x, y int) Pixel {
		var sum Pixel
		for _, t := range taps {
			p := img.sample(float64(x)+0.5+t.offset*along.x, float64(y)+0.5+t.offset*along.y)
			sum = sum.add(p.times(t.weight))
		}
		return sum
	})
}
