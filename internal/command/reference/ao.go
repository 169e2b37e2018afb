package reference

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// AOParams are the parameters of AO.
type AOParams struct{ Radius, FOV, Intensity, Only float64 }

// AO is horizon-based ambient occlusion with two slices a pixel, in which each sample hides a slab. The
// slices' directions repeat every 4×4 pixels, and are blurred over that block. Depth is of the picture's size.
// Above 540 rows it works at half resolution.
func (c Context) AO(img, depth *Image, p AOParams) *Image {
	depth, step := depth.Map(withBackground), 1
	if img.H > 540 {
		step = 2
	}
	small := generate((img.W+step-1)/step, (img.H+step-1)/step, func(x, y int) Pixel { return depth.At(step*x, step*y) })
	s := surface{small, p.Radius, float64(2*step) * math.Tan(p.FOV*math.Pi/360) / float64(img.H)}
	occlusion := generate(small.W, small.H, func(x, y int) Pixel { return Pixel{s.occlusion(x, y)} })
	occlusion = s.bilateralBlur(s.bilateralBlur(occlusion, 1, 0), 0, 1)
	if step > 1 {
		occlusion = s.upsample(occlusion, depth)
	}
	return c.mapAt(Linear, img, func(color Pixel, x, y int) Pixel {
		return color.mix(Pixel{1, 1, 1}, p.Only).times(math.Pow(1-occlusion.At(x, y)[0], p.Intensity))
	})
}

type surface struct {
	depth         *Image
	radius, pixel float64 // the second is a pixel's side at depth 1
}

func (s surface) inverse(x, y int) float64 { return 1 / s.depth.At(x, y)[0] }

func (s surface) point(x, y int) mgl64.Vec3 {
	x, y = min(max(x, 0), s.depth.W-1), min(max(y, 0), s.depth.H-1)
	u, v := float64(x)+0.5-float64(s.depth.W)/2, float64(y)+0.5-float64(s.depth.H)/2
	return mgl64.Vec3{u * s.pixel, v * s.pixel, 1}.Mul(s.depth.At(x, y)[0])
}

// slope is the derivative of 1 / depth, taken on the side with the least curvature.
func (s surface) slope(x, y, dx, dy int) float64 {
	at := func(i int) float64 { return s.inverse(x+i*dx, y+i*dy) }
	bend := func(side int) float64 { return math.Pow(math.Abs(2*at(side)-at(2*side)-at(0))/at(0)+1e-5, 2) }
	share := bend(-1) / (bend(-1) + bend(1))
	switch {
	case x < dx || y < dy:
		share = 1
	case x+dx >= s.depth.W || y+dy >= s.depth.H:
		share = 0
	case math.Abs(at(-1)+at(1)-2*at(0)) <= 0.02*at(0)*s.pixel:
		share = 0.5
	}
	return mix(at(0)-at(-1), at(1)-at(0), share) / s.pixel
}

func (s surface) occlusion(x, y int) (sum float64) {
	const slices, steps = 2, 6
	here, sx, sy := s.point(x, y), s.slope(x, y, 1, 0), s.slope(x, y, 0, 1)
	view, normal := here.Mul(-1).Normalize(), mgl64.Vec3{-sx, -sy, (sx*here[0] + sy*here[1] - 1) / here[2]}.Normalize()
	rotation, pixels := x%4*4+y%4, min(s.radius/here[2]/s.pixel, float64(s.depth.H)/2)
	for i := 0; i < 2*slices && here[2] < maxValue; i++ {
		sin, cos := math.Sincos(math.Pi * (float64(i) + (float64(rotation)+0.5)/16) / slices)
		offset, direction := (float64(rotation*7%16)+0.5)/16, mgl64.Vec3{cos, sin}
		if i >= slices {
			offset = 1 - offset
		}
		across := direction.Sub(view.Mul(direction.Dot(view))).Normalize()
		facing, leaning := normal.Dot(view), normal.Dot(across)
		projected := math.Hypot(facing, leaning)
		var along, height, within [steps]float64
		for step := range steps {
			distance := 1 + max(pixels-1, 0)*(float64(step)+offset)/steps
			to := s.point(x+int(math.Round(cos*distance)), y+int(math.Round(sin*distance))).Sub(here)
			along[step] = (to.Dot(across)*facing - to.Dot(view)*leaning) / projected
			height[step] = (to.Dot(normal) - 1e-4*here[2]) / projected
			within[step] = clamp(5.5-5*to.Dot(to)/(s.radius*s.radius), 1)
		}
		apart, horizon := max(pixels/steps, 1)*s.pixel*here[2], 1.0
		for step := range steps {
			pair := min(step, steps-2)
			slab := apart * (1.5 + 5*ramp(0.4, 0.8, height[pair+1]/max(height[pair], apart/10))) / projected
			from := min(elevation(along[step]+slab*leaning, height[step]-slab*facing), horizon)
			to := min(elevation(along[step], height[step]), from)
			middle := (from + to) / 2
			sum += (from - to) * within[step] * (facing*middle + leaning*math.Sqrt(1-middle*middle)) / slices
			horizon = mix(horizon, to, within[step])
		}
	}
	return clamp(sum, 1)
}

// elevation is the cosine of a point's angle over a surface, and 1 for a point under it.
func elevation(along, height float64) float64 {
	if height <= 0 {
		return 1
	}
	return math.Cos(math.Atan2(height, along))
}

func (s surface) bilateralBlur(img *Image, dx, dy int) *Image {
	return generate(img.W, img.H, func(x, y int) Pixel {
		at := func(i int) float64 { return s.inverse(x+i*dx, y+i*dy) }
		before, after := at(0)-at(-1), at(1)-at(0)
		slope := min(max(0, min(before, after)), max(before, after))
		var sum, total float64
		for i, weight := range []float64{1, 2, 3, 4, 3, 2, 1} {
			weight *= max(1-math.Abs(at(i-3)-at(0)-slope*float64(i-3))*4/(at(0)*at(0)*s.radius), 0)
			sum, total = sum+weight*img.At(x+(i-3)*dx, y+(i-3)*dy)[0], total+weight
		}
		return Pixel{sum / total}
	})
}

func (s surface) upsample(img, depth *Image) *Image {
	return generate(depth.W, depth.H, func(x, y int) Pixel {
		var sum, total float64
		for i, z := 0, depth.At(x, y)[0]; i < 4 && z < maxValue; i++ {
			qx, qy := (x+i%2)/2, (y+i/2)/2
			weight := 0.25 / (1e-4 + math.Pow(z*s.inverse(qx, qy)-1, 2))
			sum, total = sum+weight*img.At(qx, qy)[0], total+weight
		}
		return Pixel{sum / max(total, 100)}
	})
}
