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
	c = c.signed()
	if filter == Nearest {
		return generate(w, h, func(x, y int) Pixel {
			return c.limit(img.At(int(center(x, w, img.W)), int(center(y, h, img.H))))
		})
	}
	across := func(in *Image) *Image {
		return generate(w, in.H, func(x, y int) Pixel {
			return c.resized(filter, x, w, in.W, func(i int) Pixel { return in.At(i, y) })
		})
	}
	down := func(in *Image) *Image {
		return generate(in.W, h, func(x, y int) Pixel {
			return c.resized(filter, y, h, in.H, func(j int) Pixel { return in.At(x, j) })
		})
	}
	// The order shows only where floats are kept from ringing.
	in := img.Map(c.toPremultiplied)
	if float64(img.W)/float64(w) < 0.9*(float64(img.H)/float64(h)) {
		return across(down(in)).Map(c.fromPremultiplied)
	}
	return down(across(in)).Map(c.fromPremultiplied)
}

// resized computes pixel i of a line of dst pixels from a line of src pixels. Floats stay
// within a tenth of a tent filter's result.
func (c Context) resized(filter Filter, i, dst, src int, at func(int) Pixel) Pixel {
	position, step := center(i, dst, src)-0.5, float64(src)/float64(dst)
	sum := filter.at(position, step, at)
	if c.FloatBits > 0 && filter != Bilinear {
		for ch, plain := range weightedMean(tent, position, max(step, 1), at) {
			sum[ch] = min(max(sum[ch], plain-0.1*math.Abs(plain)), plain+0.1*math.Abs(plain))
		}
	}
	return sum
}

// at filters a line at a position among its pixels' centres, for new pixels that are step apart.
func (f Filter) at(position, step float64, line func(int) Pixel) Pixel {
	switch f {
	case Nearest:
		return line(int(math.Floor(position + 0.5 + 1e-9))) // a tie goes up
	case Bilinear:
		return weightedMean(tent, position, 1, line)
	case Bicubic:
		return weightedMean(catmullRom, position, max(step, 1), line)
	}
	return weightedMean(lanczos, position, max(step, 1), line)
}

// weightedMean takes three lobes of some width on either side of a position.
func weightedMean(weightAt func(float64) float64, position, width float64, line func(int) Pixel) (sum Pixel) {
	total := 0.0
	for k := int(math.Ceil(position - 3*width)); float64(k) <= position+3*width; k++ {
		if weight := weightAt((float64(k) - position) / width); weight != 0 {
			sum, total = sum.add(line(k).times(weight)), total+weight
		}
	}
	return sum.times(1 / total)
}

func tent(x float64) float64 { return max(1-math.Abs(x), 0) }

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
