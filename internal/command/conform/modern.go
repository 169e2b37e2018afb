package conform

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

func expectModern(effect passes.Effect, c reference.Context, in inputs) (expectation, error) {
	img := in.frames[len(in.frames)-1]
	switch e := effect.(type) {
	case *passes.Tonemap:
		curve := map[passes.ToneOperator]reference.Curve{
			passes.ACES: reference.ACES, passes.AgX: reference.AgX, passes.Neutral: reference.Neutral, passes.Reinhard: reference.Reinhard,
			passes.Blender: reference.Blender,
		}[e.Operator]
		if e.Operator == passes.BT2390 {
			peak := 203.0
			if c.FloatBits > 0 {
				peak = 1000
			}
			return expectation{c.Tonemap(c.Tonemap(img, nil, or(e.Exposure, 0)), reference.BT2390(peak), 0), 0, 1}, nil
		}
		return expectation{c.Tonemap(img, curve, or(e.Exposure, 0)), 0, 1}, nil
	case *passes.WhiteBalance:
		return expectation{c.WhiteBalance(img, or(e.Temperature, 6500), or(e.Tint, 0)), 0, 1}, nil
	case *passes.CDL:
		ones := mgl32.Vec3{1, 1, 1}
		return expectation{c.CDL(img, triple(or(e.Slope, ones)), triple(or(e.Offset, mgl32.Vec3{})), triple(or(e.Power, ones)), or(e.Saturation, 1)), 0, 1}, nil
	case *passes.Curves:
		var points [4][]float32
		for i, curve := range []passes.Opt[passes.Points]{e.Red, e.Green, e.Blue, e.All} {
			if p, set := curve.Get(); set {
				points[i] = p.Numbers()
			}
		}
		return expectation{c.Curves(img, points), 0, 1}, nil
	case *passes.Hue:
		return expectation{c.Hue(img, or(e.Degrees, 0)), 0, 1}, nil
	case *passes.HDRBloom:
		return expectation{c.HDRBloom(img, reference.HDRBloomParams{
			Threshold: or(e.Threshold, 1), Knee: or(e.Knee, 0.5), Intensity: or(e.Intensity, 0.5), Radius: or(e.Radius, 0.04), Clamp: or(e.Clamp, 256),
		}), img.H / 2, 2}, nil
	case *passes.Skin:
		p := reference.SkinParams{
			Width: or(e.Width, 0.012), FOV: or(e.FOV, 40),
			Strength: triple(or(e.Strength, mgl32.Vec3{0.48, 0.41, 0.28})), Falloff: triple(or(e.Falloff, mgl32.Vec3{1, 0.37, 0.3})),
		}
		return expectation{c.Skin(img, in.depth, in.mask, p), 1 + int(p.Reach(img.H, nearestDepth)), 2}, nil
	case *passes.DOF:
		aperture := or(e.Aperture, 0.02)
		return expectation{c.DOF(img, in.depth, or(e.Focus, 1), aperture), 2 + int(1.3*aperture*float64(img.H)), 2}, nil
	case *passes.CameraMotionBlur:
		return expectation{c.CameraMotionBlur(img, in.depth, camera), 1 + int(camera.Limit*float64(img.H)/2), 2}, nil
	case *passes.FXAA:
		return expectation{c.FXAA(img, or(e.Threshold, 0.125), or(e.Subpixel, 0.5)), 1, 2}, nil
	case *passes.Sharpen:
		return expectation{c.Sharpen(img, or(e.Amount, 0.7)), 1, 2}, nil
	case *passes.Vignette:
		return expectation{c.Vignette(img, or(e.Amount, 0.5), or(e.Start, 0.35), rgbaOf(or(e.Color, mgl32.Vec4{0, 0, 0, 1}))), 0, 1}, nil
	case *passes.Aberration:
		amount := or(e.Amount, 0.003)
		return expectation{c.Aberration(img, amount), 1 + int(math.Abs(amount)*float64(img.H)), 2}, nil
	case *passes.Blend:
		mix := map[passes.BlendMode]func(under, over float64) float64{
			passes.BlendNormal:   func(_, over float64) float64 { return over },
			passes.BlendAdd:      func(under, over float64) float64 { return under + over },
			passes.BlendMultiply: func(under, over float64) float64 { return under * over },
			passes.BlendScreen:   func(under, over float64) float64 { return under + over - under*over },
		}[e.Mode]
		return expectation{c.Blend(img, in.overlay, mix, or(e.Opacity, 1)), 0, 1}, nil
	}
	return expectEngine(effect, c, in)
}
