package reference

import "math"

// DOF gathers a near and a far field at a size that is smaller by a whole factor, and composites them
// over the picture. Depth is of the picture's size.
func (c Context) DOF(img, depth *Image, focus, aperture float64) *Image {
	return c.dof(img, depth, focus, aperture, aperture*float64(img.H))
}

// DOFAfterTAA is DOF for the last of some frames, which have one depth and move by whole columns.
func (c Context) DOFAfterTAA(img, depth *Image, focus, aperture float64, frames, columns int) *Image {
	depth = depth.Map(withBackground)
	held := depth
	for range frames - 1 {
		held = generate(depth.W, depth.H, func(x, y int) Pixel {
			if old := held.At(x+columns, y); old[0] < 0.8*depth.At(x, y)[0] {
				return old
			}
			return depth.At(x, y)
		})
	}
	return c.dof(img, held, focus, aperture, 0)
}

// dof dilates the depths that are in focus for a blur of some radius at infinity.
func (c Context) dof(img, depth *Image, focus, aperture, blur float64) *Image {
	radius := aperture * float64(img.H)
	l := lens{factor: max(math.Ceil(radius/10), 1)}
	l.largest = radius / l.factor
	depth = depth.Map(withBackground)
	nearest := generate(depth.W, depth.H, func(x, y int) Pixel {
		least := math.Inf(1)
		for i := range 9 {
			least = min(least, depth.At(x+i%3-1, y+i/3-1)[0])
		}
		sharp := ramp(1, 0.5, blur*min(math.Abs(1-focus/least), 1))
		return Pixel{1 / mix(1/depth.At(x, y)[0], 1/least, sharp)}
	})
	circles := nearest.Map(func(p Pixel) Pixel { return Pixel{l.largest * max(1-focus/p[0], -1)} })
	return c.combineIn(Linear, img, func(in *Image) *Image {
		nearField, farField := l.layer(in, circles, nearness), l.layer(in, circles, l.farness)
		w, h := nearField.colors.W, nearField.colors.H
		near, covers, far := New(w, h), New(w, h), New(w, h)
		for i := range w * h {
			mean, total := l.gather(nearField, i%w, i/w, func(circle, share, squared float64) float64 {
				return share * disc(max(-circle, 0.5), squared)
			})
			cover := min(total/0.995, 1)
			near.Pix[i], covers.Pix[i], far.Pix[i] = mean.times(cover), Pixel{cover}, l.far(farField, i%w, i/w).times(1-cover)
		}
		return generate(in.W, in.H, func(x, y int) Pixel {
			soft := smoothstep(0.5, l.factor+0.5, math.Abs(circles.At(x, y)[0])*l.factor)
			sharp := in.At(x, y).times((1 - soft) * (1 - l.upsample(covers, x, y)[0]))
			return sharp.add(l.upsample(far, x, y).times(soft)).add(l.upsample(near, x, y))
		})
	})
}

// A lens measures in downsampled texels. A circle is the radius of a circle of confusion, and is
// negative in front of the focal plane.
type lens struct{ factor, largest float64 }

// A layer has each downsampled texel's mean colour. discs has its circle, and then its weight in the layer.
type layer struct{ colors, discs *Image }

func (l lens) blurred(circle float64) float64 { return clamp(math.Abs(circle)*l.factor-0.5, 1) }

func nearness(circle float64) float64 { return clamp(-circle-0.5, 1) }

func (l lens) farness(circle float64) float64 {
	return max((1-nearness(circle))*max(l.blurred(circle), 1e-5), 1e-12)
}

// disc is the light that a bokeh disc of unit energy gives a texel at a squared distance.
func disc(radius, squared float64) float64 {
	return clamp((radius*radius-squared)/(2*radius)+0.5, 1) / (math.Pi * radius * radius)
}

func (l lens) layer(img, circles *Image, share func(circle float64) float64) layer {
	f := int(l.factor)
	w, h := (img.W+f-1)/f, (img.H+f-1)/f
	out := layer{New(w, h), New(w, h)}
	for at := range w * h {
		var color Pixel
		var circle, total float64
		for i := range f * f {
			x, y := at%w*f+i%f, at/w*f+i/f
			weight := share(circles.At(x, y)[0])
			color, circle, total = color.add(img.At(x, y).times(weight)), circle+weight*circles.At(x, y)[0], total+weight
		}
		out.colors.Pix[at] = color.times(1 / max(total, 1e-30))
		out.discs.Pix[at] = Pixel{circle / max(total, 1e-30), total / float64(f*f)}
	}
	return out
}

// gather returns the weighted mean of the texels about one, and the sum of the weights.
func (l lens) gather(from layer, x, y int, weigh func(circle, share, squared float64) float64) (mean Pixel, total float64) {
	reach := int(l.largest) + 2
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			d := from.discs.At(x+dx, y+dy)
			weight := weigh(d[0], d[1], float64(dx*dx+dy*dy))
			mean, total = mean.add(from.colors.At(x+dx, y+dy).times(weight)), total+weight
		}
	}
	return mean.times(1 / max(total, 1e-30)), total
}

// far gathers the far field, with each sample's circle limited to the centre's. Where the near field hides
// the centre, it fills in the background: every sample takes the centre's circle, and sharp ones count too.
func (l lens) far(from layer, x, y int) Pixel {
	own := from.discs.At(x, y)[0]
	widest, hidden := mix(min(l.factor-0.5, 1.5), max(math.Abs(own), 0.5), l.blurred(own)), nearness(own)
	mean, _ := l.gather(from, x, y, func(circle, share, squared float64) float64 {
		return min(share*(1+1e5*hidden*hidden), 1) * disc(min(max(math.Abs(circle), 0.5)+16*hidden, widest), squared)
	})
	return mean
}

// upsample reads a small picture under a quadratic B-spline.
func (l lens) upsample(small *Image, x, y int) (sum Pixel) {
	f := int(l.factor)
	if f == 1 {
		return small.At(x, y)
	}
	spline := func(pixel, texel int) float64 {
		d := math.Abs((float64(pixel)+0.5)/l.factor - float64(texel) - 0.5)
		return ((1.5-d)*(1.5-d) - 3*math.Pow(max(0.5-d, 0), 2)) / 2
	}
	for i := range 9 {
		qx, qy := x/f+i%3-1, y/f+i/3-1
		sum = sum.add(small.At(qx, qy).times(spline(x, qx) * spline(y, qy)))
	}
	return sum
}
