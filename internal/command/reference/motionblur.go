package reference

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// MotionBlur mixes each frame with the previous result. The first frame, and
// the first after a change of size, passes through.
func (c Context) MotionBlur(frames []*Image, amount float64) []*Image {
	results := make([]*Image, len(frames))
	var history *Image
	for i, frame := range frames {
		results[i] = c.signed().combine(frame, func(in *Image) *Image {
			if history == nil || history.W != in.W || history.H != in.H {
				history = in
			} else {
				history = zip(in, history, func(now, before Pixel) Pixel { return now.mix(before, amount) })
			}
			return history
		})
	}
	return results
}

// CameraParams are the parameters of CameraMotionBlur. The views take the world to a
// camera that looks along -z, and the projection is a centred perspective one.
type CameraParams struct {
	Projection, View, LastView mgl64.Mat4
	Shutter, Limit             float64
}

// CameraMotionBlur takes the mean of 16 samples along each pixel's velocity.
// Depth is of the picture's size.
func (c Context) CameraMotionBlur(img, depth *Image, p CameraParams) *Image {
	motion := CameraMotion(depth, p)
	return c.filter(c.Working, img, func(in *Image, x, y int) (sum Pixel) {
		now := mgl64.Vec2{float64(x) + 0.5, float64(y) + 0.5}
		velocity := mgl64.Vec2{motion.At(x, y)[0], motion.At(x, y)[1]}.Mul(p.Shutter)
		velocity = velocity.Mul(math.Min(p.Limit*float64(in.H)/max(velocity.Len(), 1e-9), 1))
		for i := range 16 {
			at := now.Add(velocity.Mul((float64(i)+0.5)/16 - 0.5))
			sum = sum.add(in.sample(at[0], at[1]).times(1.0 / 16))
		}
		return sum
	})
}

// CameraMotion returns where each pixel was in the last frame, less where it is.
func CameraMotion(depth *Image, p CameraParams) *Image {
	back, w, h := p.Projection.Mul4(p.LastView).Mul4(p.View.Inv()), float64(depth.W), float64(depth.H)
	return generate(depth.W, depth.H, func(x, y int) Pixel {
		now, d := mgl64.Vec2{float64(x) + 0.5, float64(y) + 0.5}, withBackground(depth.At(x, y))[0]
		u, v := (2*now[0]/w-1)/p.Projection.At(0, 0), (2*now[1]/h-1)/p.Projection.At(1, 1)
		clip := back.Mul4x1(mgl64.Vec4{d * u, d * v, -d, 1})
		ahead := max(clip[3], d/1000)
		return Pixel{(clip[0]/ahead+1)*w/2 - now[0], (clip[1]/ahead+1)*h/2 - now[1], 0, 1}
	})
}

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
