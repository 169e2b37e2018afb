package reference

import "math"

// TAA returns the last frame. Every frame has the same motion and depth, which are of its
// size. Depth may be nil.
func (c Context) TAA(frames []*Image, motion, depth *Image, blend float64) (last *Image) {
	// Velocity is dilated: a pixel takes that of the nearest of 3×3, or without depth the fastest.
	velocity := generate(motion.W, motion.H, func(x, y int) (best Pixel) {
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
		last = c.combineIn(Linear, frame, func(in *Image) *Image {
			if history == nil {
				history = in
				return in
			}
			history = generate(in.W, in.H, func(x, y int) Pixel {
				m := velocity.At(x, y)
				reprojected := clampToNeighbours(history.catmullRom(float64(x)+m[0], float64(y)+m[1]), in, x, y)
				return reprojected.mix(in.At(x, y), max(blend, disocclusion(velocity, x, y)))
			})
			return history
		})
	}
	return last
}

// disocclusion is 1 where a pixel's history lies outside the picture, or shows something that has moved away.
func disocclusion(velocity *Image, x, y int) float64 {
	m := velocity.At(x, y)
	wasX, wasY := x+int(math.Round(m[0])), y+int(math.Round(m[1]))
	if wasX < 0 || wasY < 0 || wasX >= velocity.W || wasY >= velocity.H {
		return 1
	}
	relative := velocity.At(wasX, wasY).sub(m)
	speed := math.Hypot(relative[0], relative[1])
	probe := relative.times(1 + 1.5/max(speed, 0.5))
	behind := velocity.At(wasX+int(math.Round(probe[0])), wasY+int(math.Round(probe[1])))
	return clamp(2*(speed-math.Hypot(behind[0]-m[0], behind[1]-m[1]))-1, 1)
}

// catmullRom reads at a position with centres at whole numbers, and leaves out the filter's corners.
func (img *Image) catmullRom(x, y float64) (sum Pixel) {
	total := 0.0
	for i := range 16 {
		if i%4%3 != 0 || i/4%3 != 0 {
			qx, qy := math.Floor(x)+float64(i%4-1), math.Floor(y)+float64(i/4-1)
			weight := catmullRom(qx-x) * catmullRom(qy-y)
			sum, total = sum.add(img.At(int(qx), int(qy)).times(weight)), total+weight
		}
	}
	return sum.times(1 / total)
}

// clampToNeighbours clamps a colour to the bounding box of 3×3 pixels, in YCoCg.
func clampToNeighbours(color Pixel, img *Image, x, y int) Pixel {
	var ycocg Pixel
	for i, axis := range []Pixel{{0.25, 0.5, 0.25}, {0.5, 0, -0.5}, {-0.25, 0.5, -0.25}, {alpha: 1}} {
		along := func(p Pixel) float64 { return p.dot([3]float64(axis[:3])) + p[alpha]*axis[alpha] }
		least, most := math.Inf(1), math.Inf(-1)
		for j := range 9 {
			v := along(img.At(x+j%3-1, y+j/3-1))
			least, most = min(least, v), max(most, v)
		}
		ycocg[i] = min(max(along(color), least), most)
	}
	luma, co, cg := ycocg[0], ycocg[1], ycocg[2]
	return Pixel{max(luma+co-cg, 0), max(luma+cg, 0), max(luma-co-cg, 0), ycocg[alpha]}
}
