package reference

import "math"

// VectorBlur is for a picture in which all that moves has one motion, of several pixels. Motion
// and depth are of its size. With no depth, what moves is in front.
func (c Context) VectorBlur(img, motion, depth *Image, shutter float64) *Image {
	var arm Pixel
	for _, m := range motion.Pix {
		if m[0] != 0 || m[1] != 0 {
			arm = m.times(shutter / 2)
		}
	}
	length := max(math.Abs(arm[0]), math.Abs(arm[1]))
	moves := func(x, y int) bool { return motion.At(x, y)[0] != 0 || motion.At(x, y)[1] != 0 }
	hides := func(qx, qy, x, y int) bool {
		if moves(qx, qy) == moves(x, y) || depth == nil {
			return moves(qx, qy) && !moves(x, y)
		}
		return withBackground(depth.At(qx, qy))[0] < withBackground(depth.At(x, y))[0]
	}
	return c.inSpace(true, img, func(img *Image) *Image {
		return c.combine(img, func(in *Image) *Image {
			return generate(in.W, in.H, func(x, y int) Pixel {
				under, over, weight, cover := in.At(x, y), Pixel{}, 1.0, 0.0
				for step := -math.Ceil(length); step < length+1; step++ {
					if step == 0 {
						continue
					}
					qx, qy := x+int(math.Round(arm[0]*step/length)), y+int(math.Round(arm[1]*step/length))
					switch share, hidden := clamp(length-math.Abs(step)+0.5, 1), hides(qx, qy, x, y); {
					case moves(x, y) && !hidden:
						under, weight = under.add(in.At(qx, qy).times(share)), weight+share
					case moves(qx, qy) && hidden:
						over, cover = over.add(in.At(qx, qy).times(share/(2*length))), cover+share/(2*length)
					}
				}
				return under.times((1 - cover) / weight).add(over)
			})
		})
	})
}
