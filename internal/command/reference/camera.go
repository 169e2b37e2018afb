package reference

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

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
