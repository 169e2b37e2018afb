package reference

import "math"

// Deinterlace keeps the rows of one field of the last frame, which are the even ones for field 0, and fills in the rest.
func (c Context) Deinterlace(frames []*Image, field int) (result *Image) {
	var before *Image
	for _, frame := range frames {
		result = c.combine(frame, func(now *Image) *Image {
			defer func() { before = now }()
			return Deinterlaced(now, before, field)
		})
	}
	return result
}

// Deinterlaced does so for any samples. before is nil for a first frame.
func Deinterlaced(now, before *Image, field int) *Image {
	return generate(now.W, now.H, func(x, y int) (p Pixel) {
		if y%2 == field {
			return now.At(x, y)
		}
		for channel := range p {
			// A row past the edge is the nearest of its field.
			at := func(img *Image, offset int) float64 {
				row := y + offset
				for row >= now.H && row >= 2 {
					row -= 2
				}
				return img.At(x, max(row, row&1))[channel]
			}
			above, below := at(now, -1), at(now, 1)
			p[channel] = (9*(above+below) - at(now, -3) - at(now, 3)) / 16
			if before == nil {
				continue
			}
			mean := func(offset int) float64 { return (at(before, offset) + at(now, offset)) / 2 }
			change := max(math.Abs(at(before, 0)-at(now, 0)), math.Abs(at(before, -1)-above)+math.Abs(at(before, 1)-below)) / 2
			standsOut := func(sign float64) float64 {
				return min(sign*(mean(0)-above), sign*(mean(0)-below), max(sign*(mean(-2)-above), sign*(mean(2)-below)))
			}
			room := max(change, min(max(standsOut(1), standsOut(-1)), 8*change))
			p[channel] = min(max(p[channel]+(2*mean(0)-mean(-2)-mean(2))/8, mean(0)-room), mean(0)+room)
		}
		return p
	})
}
