package reference

import "math"

// VectorBlur needs a picture in which every moving pixel has the same velocity.
// Motion and depth are of its size. Without depth, what moves is in front.
func (c Context) VectorBlur(img, motion, depth *Image, shutter, limit float64) *Image {
	var arm Pixel // half a streak
	for _, m := range motion.Pix {
		if m[0] != 0 || m[1] != 0 {
			arm = m.times(min(shutter, limit*float64(max(img.H, 160))/math.Hypot(m[0], m[1])) / 2)
		}
	}
	length := max(math.Abs(arm[0]), math.Abs(arm[1]))
	moves := func(x, y int) bool { return motion.At(x, y)[0] != 0 || motion.At(x, y)[1] != 0 }
	// hides is how much one pixel covers another. Velocities that are nearly equal count as one surface.
	hides := func(qx, qy, x, y int) float64 {
		inFront := moves(qx, qy)
		if depth != nil {
			inFront = withBackground(depth.At(qx, qy))[0] < withBackground(depth.At(x, y))[0]
		}
		switch {
		case !inFront || moves(qx, qy) == moves(x, y):
			return 0
		case moves(x, y):
			return ramp(1, 2, length/(0.5+0.1*length))
		}
		return ramp(1, 2, length/0.5)
	}
	return c.filter(Linear, img, func(in *Image, x, y int) Pixel {
		under, over, weight, cover := in.At(x, y), Pixel{}, 1.0, 0.0
		for step := -math.Ceil(length); step < length+1; step++ {
			if step == 0 {
				continue
			}
			qx, qy := x+int(math.Round(arm[0]*step/length)), y+int(math.Round(arm[1]*step/length))
			share, hidden := clamp(length-math.Abs(step)+0.5, 1), hides(qx, qy, x, y)
			if moves(x, y) {
				share *= 1 - hidden
				under, weight = under.add(in.At(qx, qy).times(share)), weight+share
			} else {
				share *= hidden / (2 * length)
				over, cover = over.add(in.At(qx, qy).times(share)), cover+share
			}
		}
		return under.times((1 - cover) / weight).add(over)
	})
}
