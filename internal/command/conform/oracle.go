package conform

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// inputs are what an effect is given, in the working space.
type inputs struct {
	frames      []*reference.Image
	depth, mask *reference.Image
	motion      *reference.Image
	overlay     *reference.Image
}

// An expectation is an effect's last frame, and how closely it must be met.
type expectation struct {
	want      *reference.Image
	reach     int // in pixels
	tolerance float64
}

func or[T comparable](o passes.Opt[T], def T) T {
	if v, ok := o.Get(); ok {
		return v
	}
	return def
}

func triple(v mgl32.Vec3) [3]float64 { return [3]float64{float64(v[0]), float64(v[1]), float64(v[2])} }

func rgbaOf(v mgl32.Vec4) reference.Pixel {
	return reference.Pixel{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}
}

func spreadReach(iterations int, spread float64, downsample int) int {
	small := 2.0
	for i := range iterations {
		small += math.Ceil(2 * (1 + float64(i)*spread))
	}
	return int(small) * downsample
}

// expect runs the reference for a parsed effect. It states the defaults again,
// so that they are checked too.
func expect(effect passes.Effect, c reference.Context, in inputs) (expectation, error) {
	img := in.frames[len(in.frames)-1]
	switch e := effect.(type) {
	case *passes.Copy:
		return expectation{c.Copy(img), 0, 1}, nil
	case *passes.Color:
		return expectation{c.Color(img, or(e.Brightness, 1), or(e.Saturation, 1), or(e.Contrast, 1)), 0, 1}, nil
	case *passes.Edge:
		return expectation{c.Edge(img, reference.EdgeParams{
			Only: or(e.Only, 0), Color: rgbaOf(or(e.Color, mgl32.Vec4{0, 0, 0, 1})), Background: rgbaOf(or(e.Background, mgl32.Vec4{1, 1, 1, 1})),
			Operator: reference.EdgeOperator(e.Operator), Luma: triple(or(e.Luma, mgl32.Vec3{0.2125, 0.7154, 0.0721})),
		}), 1, 1}, nil
	case *passes.Gaussian:
		sigma, tolerance := or(e.Sigma, 1), 1.0
		if sigma > 6 {
			tolerance = 2
		}
		radius := or(e.Radius, int(math.Ceil(3*sigma)))
		return expectation{c.Gaussian(img, sigma, radius), radius, tolerance}, nil
	case *passes.BoxBlur:
		return expectation{c.BoxBlur(img, or(e.Radius, 1)), or(e.Radius, 1), 1}, nil
	case *passes.SpreadBlur:
		n, spread, down := or(e.Iterations, 3), or(e.Spread, 0.6), or(e.Downsample, 2)
		return expectation{c.SpreadBlur(img, n, spread, down), spreadReach(n, spread, down), 2}, nil
	case *passes.PyramidBlur:
		size, n := or(e.Size, 0.5), or(e.Iterations, 2)
		return expectation{c.PyramidBlur(img, size, n), int(size+2) << n, 2}, nil
	case *passes.Bloom:
		p := reference.BloomParams{
			Threshold: or(e.Threshold, 0.6), Intensity: or(e.Intensity, 1),
			Iterations: or(e.Iterations, 3), Spread: or(e.Spread, 0.6), Downsample: or(e.Downsample, 2),
		}
		return expectation{c.Bloom(img, p), spreadReach(p.Iterations, p.Spread, p.Downsample), 2}, nil
	case *passes.MotionBlur:
		results := c.MotionBlur(in.frames, or(e.Amount, 0.5))
		return expectation{results[len(results)-1], 0, 1}, nil
	case *passes.SSS:
		p := reference.SSSParams{
			Strength: or(e.Strength, 1), Correction: or(e.Correction, 1), Blend: triple(or(e.Blend, mgl32.Vec3{0.3251, 0.45, 0.3584})),
		}
		return expectation{c.SSS(img, in.depth, in.mask, p), 3 + int(0.0125*p.Strength/nearestDepth), 2}, nil
	case *passes.Scale:
		w, h := or(e.Width, 0), or(e.Height, 0)
		if w == 0 {
			w = max((2*img.W*h+img.H)/(2*img.H), 1)
		} else if h == 0 {
			h = max((2*img.H*w+img.W)/(2*img.W), 1)
		}
		filter := map[passes.ScaleFilter]reference.Filter{
			passes.Nearest: reference.Nearest, passes.Bilinear: reference.Bilinear, passes.Bicubic: reference.Bicubic, passes.Lanczos: reference.Lanczos,
		}[e.Filter]
		return expectation{c.Scale(img, w, h, filter), 3 * max(w/img.W+1, h/img.H+1), 2}, nil
	}
	return expectModern(effect, c, in)
}
