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
	// Lanczos has three lobes, and is otherwise like Bicubic.
	Lanczos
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
	rows := generate(w, in.H, func(x, y int) Pixel {
		return c.resized(filter, x, w, in.W, func(i int) Pixel { return in.At(i, y) })
	})
	return generate(w, h, func(x, y int) Pixel {
		return c.fromPremultiplied(c.resized(filter, y, h, in.H, func(j int) Pixel { return rows.At(x, j) }))
	})
}

// resized computes pixel i of a line of dst pixels from a line of src pixels. Floats stay
// within a tenth of a tent filter's result.
func (c Context) resized(filter Filter, i, dst, src int, at func(int) Pixel) Pixel {
	position, width := center(i, dst, src)-0.5, max(float64(src)/float64(dst), 1)
	mean := func(weightAt func(float64) float64) (sum Pixel) {
		total := 0.0
		for k := int(math.Ceil(position - 3*width)); float64(k) <= position+3*width; k++ {
			weight := weightAt((float64(k) - position) / width)
			sum, total = sum.add(at(k).times(weight)), total+weight
		}
		return sum.times(1 / total)
	}
	sum := mean(map[Filter]func(float64) float64{Bicubic: catmullRom, Lanczos: lanczos}[filter])
	if c.FloatBits > 0 {
		for ch, tent := range mean(func(x float64) float64 { return max(1-math.Abs(x), 0) }) {
			sum[ch] = min(max(sum[ch], 0.9*tent), 1.1*tent)
		}
	}
	return sum
}

func lanczos(x float64) float64 {
	x *= math.Pi
	if x == 0 {
		return 1
	}
	return 3 * math.Sin(x) * math.Sin(x/3) / (x * x)
}

func catmullRom(x float64) float64 {
	x = math.Abs(x)
	switch {
	case x < 1:
		return (1.5*x-2.5)*x*x + 1
	case x < 2:
		return ((-0.5*x+2.5)*x-4)*x + 2
	default:
		return 0
	}
}
