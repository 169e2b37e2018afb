package reference

import "math"

// TAA returns the last frame. Every frame has the same motion and depth, which are of its
// size. Depth may be nil.
func (c Context) TAA(frames []*Image, motion, depth *Image, blend float64) (last *Image) {
	front := generate(motion.W, motion.H, func(x, y int) (best Pixel) {
		least := math.Inf(1)
		for i := range 9 {
			m := motion.At(x+i%3-1, y+i/3-1)
			rank := -math.Hypot(m[0], m[1])
			if depth != nil {
				rank = withBackground(depth.At(x+i%3-1, y+i/3-1))[0]
			}
			if rank < least {
				best, least = m, rank
			}
		}
		return best
	})
	var history *Image
	for _, frame := range frames {
		last = c.inSpace(true, frame, func(img *Image) *Image {
			return c.combine(img, func(in *Image) *Image {
				if history == nil {
					history = in
					return in
				}
				history = generate(in.W, in.H, func(x, y int) Pixel {
					m := front.At(x, y)
					return amongNeighbours(history.catmullRom(float64(x)+m[0], float64(y)+m[1]), in, x, y).mix(in.At(x, y), max(blend, distrust(front, x, y)))
				})
				return history
			})
		})
	}
	return last
}

// distrust is 1 where a pixel's history lies outside the picture, or shows something that has moved on.
func distrust(front *Image, x, y int) float64 {
	m := front.At(x, y)
	wasX, wasY := x+int(math.Round(m[0])), y+int(math.Round(m[1]))
	if wasX < 0 || wasY < 0 || wasX >= front.W || wasY >= front.H {
		return 1
	}
	apart := front.At(wasX, wasY).add(m.times(-1))
	by := math.Hypot(apart[0], apart[1])
	further := apart.times(1 + 1.5/max(by, 0.5))
	behind := front.At(wasX+int(math.Round(further[0])), wasY+int(math.Round(further[1])))
	return clamp(2*(by-math.Hypot(behind[0]-m[0], behind[1]-m[1]))-1, 1)
}

// catmullRom reads at a position with centres at whole numbers, and leaves out the filter's corners.
func (img *Image) catmullRom(x, y float64) (sum Pixel) {
	curve := func(d float64) float64 {
		if d = math.Abs(d); d < 1 {
			return 1.5*d*d*d - 2.5*d*d + 1
		}
		return -0.5*d*d*d + 2.5*d*d - 4*d + 2
	}
	total := 0.0
	for i := range 16 {
		if qx, qy := math.Floor(x)+float64(i%4-1), math.Floor(y)+float64(i/4-1); i%4%3 != 0 || i/4%3 != 0 {
			weight := curve(qx-x) * curve(qy-y)
			sum, total = sum.add(img.At(int(qx), int(qy)).times(weight)), total+weight
		}
	}
	return sum.times(1 / total)
}

// amongNeighbours holds a colour within those of 3×3 pixels, in YCoCg.
func amongNeighbours(color Pixel, img *Image, x, y int) Pixel {
	var held Pixel
	for i, axis := range []Pixel{{0.25, 0.5, 0.25}, {0.5, 0, -0.5}, {-0.25, 0.5, -0.25}, {alpha: 1}} {
		along := func(p Pixel) float64 { return p.dot([3]float64(axis[:3])) + p[alpha]*axis[alpha] }
		least, most := math.Inf(1), math.Inf(-1)
		for j := range 9 {
			v := along(img.At(x+j%3-1, y+j/3-1))
			least, most = min(least, v), max(most, v)
		}
		held[i] = min(max(along(color), least), most)
	}
	return Pixel{held[0] + held[1] - held[2], held[0] + held[2], held[0] - held[1] - held[2], held[alpha]}.mapColor(func(v float64) float64 { return max(v, 0) })
}
