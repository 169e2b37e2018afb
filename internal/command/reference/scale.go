package reference

import "math"

// Filter chooses how Scale interpolates.
type Filter int

const (
	// Nearest copies the pixel under each new pixel's centre.
	Nearest Filter = iota
	// Bilinear is Resample.
	Bilinear
	// Bicubic is Catmull-Rom, widened when reducing, with no clamp between its two axes.
	Bicubic
)

// Scale resizes the image to w×h. Under Data, alpha is filtered as an
// independent channel.
func (c Context) Scale(img *Image, w, h int, filter Filter) *Image {
	if filter == Nearest {
		return generate(w, h, func(x, y int) Pixel {
			return c.limit(img.At(int(center(x, w, img.W)), int(center(y, h, img.H))))
		})
	}
	in := img.Map(c.toPremultiplied)
	if filter == Bilinear {
		return Resample(in, w, h).Map(c.fromPremultiplied)
	}
	return bicubic(in, w, h).Map(c.fromPremultiplied)
}

func bicubic(img *Image, w, h int) *Image {
	rows := generate(w, img.H, func(x, y int) Pixel {
		return cubic(x, w, img.W, func(i int) Pixel { return img.At(i, y) })
	})
	return generate(w, h, func(x, y int) Pixel {
		return cubic(y, h, img.H, func(j int) Pixel { return rows.At(x, j) })
	})
}

// cubic computes pixel i of a line of dst pixels from a line of src pixels.
func cubic(i, dst, src int, at func(int) Pixel) Pixel {
	position := center(i, dst, src) - 0.5
	width := max(float64(src)/float64(dst), 1)
	var sum Pixel
	total := 0.0
	for k := int(math.Ceil(position - 2*width)); float64(k) <= position+2*width; k++ {
		weight := catmullRom((float64(k) - position) / width)
		sum = sum.add(at(k).times(weight))
		total += weight
	}
	return sum.times(1 / total)
}

func catmullRom(x float64) float64 {
	switch x = math.Abs(x); {
	case x < 1:
		return (1.5*x-2.5)*x*x + 1
	case x < 2:
		return ((-0.5*x+2.5)*x-4)*x + 2
	default:
		return 0
	}
}
