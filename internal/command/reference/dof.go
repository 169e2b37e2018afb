package reference

import "math"

// DOF blurs a picture that is smaller by a whole factor, in a layer before the plane in
// focus and one behind. Depth is of the picture's size.
func (c Context) DOF(img, depth *Image, focus, aperture float64) *Image {
	radius := aperture * float64(img.H)
	l := lens{factor: max(math.Ceil(radius/10), 1)}
	l.largest = radius / l.factor
	circles := depth.Map(withBackground).Map(func(p Pixel) Pixel { return Pixel{l.largest * max(1-focus/p[0], -1)} })
	return c.inSpace(true, img, func(img *Image) *Image {
		return c.combine(img, func(in *Image) *Image {
			l.colors, l.circles = l.reduce(in, circles), l.reduce(circles, circles)
			w, h := l.colors.W, l.colors.H
			far := Resample(generate(w, h, l.far), in.W, in.H)
			near := Resample(generate(w, h, func(x, y int) Pixel { p, _ := l.near(x, y); return p }), in.W, in.H)
			covers := Resample(generate(w, h, func(x, y int) Pixel { _, cover := l.near(x, y); return Pixel{cover} }), in.W, in.H)
			return generate(in.W, in.H, func(x, y int) Pixel {
				soft := smoothstep(0.5, l.factor+0.5, math.Abs(circles.At(x, y)[0])*l.factor)
				return in.At(x, y).mix(far.At(x, y), soft).times(1 - covers.At(x, y)[0]).add(near.At(x, y))
			})
		})
	})
}

// A lens has the small picture, and the radius that each of its texels blurs to, which is
// negative before the plane in focus.
type lens struct {
	factor, largest float64
	colors, circles *Image
}

func (l *lens) blurred(circle float64) float64 { return clamp(math.Abs(circle)*l.factor-0.5, 1) }

func nearness(circle float64) float64 { return clamp(-circle-0.5, 1) }

// disc is what a disc that holds a unit of light gives a texel at a distance.
func disc(radius, distance float64) float64 {
	return clamp(radius-distance+0.5, 1) / (math.Pi * (radius*radius + 1.0/12))
}

// reduce takes the mean of the blurred pixels in the square about each small texel.
func (l *lens) reduce(img, circles *Image) *Image {
	f := int(l.factor)
	w, h := (img.W+f-1)/f, (img.H+f-1)/f
	return generate(w, h, func(x, y int) (sum Pixel) {
		left, top := int(math.Floor(center(x, w, img.W)-l.factor/2+0.5)), int(math.Floor(center(y, h, img.H)-l.factor/2+0.5))
		total := 0.0
		for i := range f * f {
			weight := max(l.blurred(circles.At(left+i%f, top+i/f)[0]), 1e-6)
			sum, total = sum.add(img.At(left+i%f, top+i/f).times(weight)), total+weight
		}
		return sum.times(1 / total)
	})
}

// gather returns the weighted mean of the texels about one, and the sum of the weights.
func (l *lens) gather(x, y int, weigh func(circle, distance float64) float64) (mean Pixel, total float64) {
	reach := int(l.largest) + 2
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			weight := weigh(l.circles.At(x+dx, y+dy)[0], math.Sqrt(float64(dx*dx+dy*dy)))
			mean, total = mean.add(l.colors.At(x+dx, y+dy).times(weight)), total+weight
		}
	}
	return mean.times(1 / max(total, 1e-30)), total
}

func (l *lens) far(x, y int) Pixel {
	own := l.circles.At(x, y)[0]
	radius := 1.5 + (max(math.Abs(own), 0.5)-1.5)*l.blurred(own)
	mean, _ := l.gather(x, y, func(circle, distance float64) float64 {
		spread := radius
		if own >= 0 && circle < own {
			spread = max(circle, 0.5)
		}
		return max(1-nearness(circle), 1e-9) * max(l.blurred(circle), 1e-5) * disc(spread, distance)
	})
	return mean
}

func (l *lens) near(x, y int) (color Pixel, cover float64) {
	mean, total := l.gather(x, y, func(circle, distance float64) float64 { return nearness(circle) * disc(math.Abs(circle), distance) })
	return mean.times(min(total, 1)), min(total, 1)
}
