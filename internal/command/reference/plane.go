package reference

import (
	"image"
	"math"
)

// A Plane is one channel of a video, in the first channel of an image, as the codes of its samples.
type Plane struct {
	*Image
	Step       image.Point // the pixels from one sample to the next
	Site       [2]float64  // of the first sample, in pixels from the top left corner
	Interlaced bool        // whether even and odd rows are two fields
}

func (p Plane) with(img *Image) Plane {
	p.Image = img
	return p
}

// generate returns a plane like p for a picture of some size. at is given each sample's row, and its site.
func (p Plane) generate(size image.Point, at func(row int, x, y float64) float64) Plane {
	return p.with(generate((size.X+p.Step.X-1)/p.Step.X, (size.Y+p.Step.Y-1)/p.Step.Y, func(i, j int) Pixel {
		return Pixel{at(j, p.Site[0]+float64(i*p.Step.X), p.Site[1]+float64(j*p.Step.Y))}
	}))
}

// Blur is a Gaussian of sigma pixels that ends radius and a half from its centre. A sample that it ends
// in counts in part. An infinite sigma gives a box.
func (p Plane) Blur(sigma float64, radius int) Plane {
	along := func(step int) (taps []tap) {
		total, reach := 0.0, (float64(radius)+0.5)/float64(step)
		for i := -radius; i <= radius; i++ {
			x := float64(i * step)
			weight := math.Exp(-x*x/(2*sigma*sigma)) * clamp(reach-math.Abs(float64(i))+0.5, 1)
			if i == 0 {
				weight = 1
			}
			taps, total = append(taps, tap{float64(i), weight}), total+weight
		}
		for i := range taps {
			taps[i].weight /= total
		}
		return taps
	}
	return p.with(convolve(convolve(p.Image, horizontal, along(p.Step.X)), vertical, along(p.Step.Y)))
}

// place returns where a position in the picture lies among the samples' centres.
func (p Plane) place(x, y float64) (float64, float64) {
	return (x - p.Site[0]) / float64(p.Step.X), (y - p.Site[1]) / float64(p.Step.Y)
}

// inField returns a position among the rows as one within a field, and the row of each of that field's.
func (p Plane) inField(y float64, field int) (float64, func(int) int) {
	if !p.Interlaced {
		return y, func(row int) int { return row }
	}
	return (y - float64(field)) / 2, func(row int) int { return 2*max(min(row, (p.H-1-field)/2), 0) + field }
}

// Scale stretches x/y/width/height of the picture to a size.
func (p Plane) Scale(shown [4]float64, size image.Point, filter Filter) Plane {
	stepX, stepY := shown[2]/float64(size.X), shown[3]/float64(size.Y)
	across := func(in Plane) Plane {
		return in.generate(image.Pt(size.X, in.H*in.Step.Y), func(row int, x, _ float64) float64 {
			x, _ = in.place(shown[0]+x*stepX, 0)
			return filter.at(x, stepX, func(i int) Pixel { return in.At(i, row) })[0]
		})
	}
	down := func(in Plane) Plane {
		return in.generate(image.Pt(in.W*in.Step.X, size.Y), func(row int, x, y float64) float64 {
			x, y = in.place(x, shown[1]+y*stepY)
			y, rowOf := in.inField(y, row%2)
			return filter.at(y, stepY, func(j int) Pixel { return in.At(int(x), rowOf(j)) })[0]
		})
	}
	// Either order gives the same, but one may need a far larger image.
	if stepX < stepY {
		return across(down(p))
	}
	return down(across(p))
}

// A Move makes a picture of some size from whole pixels of another.
type Move struct {
	Size image.Point
	From func(x, y float64) (float64, float64) // a position's place in the old picture
}

// Move returns the plane after a move of a picture of some size, with the sites of like. It reports whether the samples
// were only moved, which they are if the part that is kept starts on a sample, and the fields keep theirs.
func (p Plane) Move(m Move, picture image.Point, like Plane, background float64) (_ Plane, exact bool) {
	x0, y0 := m.From(0, 0)
	x1, y1 := m.From(float64(m.Size.X), float64(m.Size.Y))
	kept := image.Rect(int(x0), int(y0), int(x1), int(y1))
	firstX, firstY := m.From(0.5, 0.5)
	nextX, _ := m.From(1.5, 0.5)
	transposes, byFields := nextX == firstX, p.Interlaced && p.Step.Y == 2
	exact = kept.Min.X%p.Step.X == 0 && kept.Min.Y%p.Step.Y == 0 && (!transposes || p.Step.X == p.Step.Y)
	exact = exact && (!byFields || !transposes && int(y0)%4 == 0)

	old := p
	old.Interlaced = byFields && !transposes
	at := func(i, j, clampedRow int) Pixel {
		if !kept.In(image.Rectangle{Max: picture}) && !image.Pt(i, j).In(image.Rect(0, 0, old.W, old.H)) {
			return Pixel{background}
		}
		return old.At(i, clampedRow)
	}
	return like.generate(m.Size, func(row int, x, y float64) float64 {
		if exact {
			x, y = m.From(x-p.Site[0]+0.5, y-p.Site[1]+0.5)
			i, j := int(math.Floor(x/float64(p.Step.X))), int(math.Floor(y/float64(p.Step.Y)))
			return at(i, j, j)[0]
		}
		field, height := (row+int(math.Floor(firstY)))&1, 1.0
		if transposes && p.Step.X > p.Step.Y && p.Site[0] == 0.5 {
			height = 2 // which gives co-sited chroma its (1, 2, 1) / 4
		}
		x, y = old.place(m.From(x, y))
		y, rowOf := old.inField(y, field)
		return weightedMean(tent, y, height, func(j int) Pixel {
			unclamped := j
			if old.Interlaced {
				unclamped = 2*j + field
			}
			return Bilinear.at(x, 1, func(i int) Pixel { return at(i, unclamped, rowOf(j)) })
		})[0]
	}), exact
}

// Mix returns p · (1 − share) + added, for images of the plane's size.
func (p Plane) Mix(share, added *Image) Plane {
	kept := zip(p.Image, share, func(own, share Pixel) Pixel { return own.times(1 - share[0]) })
	return p.with(zip(kept, added, Pixel.add))
}

// Lerp moves each sample towards that of another plane, by a share.
func (p Plane) Lerp(other Plane, share *Image) Plane {
	return p.Mix(share, zip(other.Image, share, func(other, share Pixel) Pixel { return other.times(share[0]) }))
}
