package conform

import (
	"image"
	"math"
	"path/filepath"

	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// oracles has one entry for each effect: how to compute its result, and the rows that check it. There is
// a row for each kernel that the effect may choose. Defaults are stated again, so that they are checked too.
var oracles = []oracle{
	define(func(_ *passes.Copy, f *fixture) expectation { return pointwise(f.Copy(f.input())) }, "copy"),

	define(func(e *passes.Color, f *fixture) expectation {
		f.special = append(f.special, math.Inf(1)) // it would excuse any error within a filter's reach
		return pointwise(f.Color(f.input(), or(e.Brightness, 1), or(e.Saturation, 1), or(e.Contrast, 1)))
	}, "color=brightness=1.2:saturation=0.5:contrast=1.1"),

	define(func(e *passes.Edge, f *fixture) expectation {
		return expectation{f.Edge(f.input(), reference.EdgeParams{
			Only: or(e.Only, 0), Color: color(e.Color, 0, 0, 0), Background: color(e.Background, 255, 255, 255),
			Operator: reference.EdgeOperator(e.Operator), Luma: vector(e.Luma, 0.2125, 0.7154, 0.0721),
		}), 1, 1}
	}, "edge", "edge=only=0.6:color=#20304080:background=gold:operator=roberts"),

	define(func(e *passes.Gaussian, f *fixture) expectation {
		sigma, tolerance := or(e.Sigma, 1), 1.0
		if sigma > 6 {
			tolerance = 2
		}
		radius := or(e.Radius, int(math.Ceil(3*sigma)))
		return expectation{f.Gaussian(f.input(), sigma, radius), radius, tolerance}
	}, "gaussian=1", "gaussian=4", "gaussian=9.5", "gaussian=16", "gaussian=40:radius=50"),

	define(func(e *passes.BoxBlur, f *fixture) expectation {
		return expectation{f.BoxBlur(f.input(), or(e.Radius, 1)), or(e.Radius, 1), 1}
	}, "boxblur=3", "boxblur=20"),

	define(func(e *passes.SpreadBlur, f *fixture) expectation {
		n, spread, down := or(e.Iterations, 3), or(e.Spread, 0.6), or(e.Downsample, 2)
		return filtered(f.SpreadBlur(f.input(), n, spread, down), spreadReach(n, spread, down))
	}, "spreadblur", "spreadblur=iterations=4:spread=5:downsample=1"),

	define(func(e *passes.PyramidBlur, f *fixture) expectation {
		size, n := or(e.Size, 0.5), or(e.Iterations, 2)
		return filtered(f.PyramidBlur(f.input(), size, n), int(size+2)<<n)
	}, "pyramidblur=1.5"),

	define(func(e *passes.Bloom, f *fixture) expectation {
		p := reference.BloomParams{
			Threshold: or(e.Threshold, 0.6), Intensity: or(e.Intensity, 1),
			Iterations: or(e.Iterations, 3), Spread: or(e.Spread, 0.6), Downsample: or(e.Downsample, 2),
		}
		return filtered(f.Bloom(f.input(), p), spreadReach(p.Iterations, p.Spread, p.Downsample))
	}, "bloom=threshold=0.3"),

	define(func(e *passes.MotionBlur, f *fixture) expectation {
		return pointwise(f.MotionBlur(f.sequence(), or(e.Amount, 0.5))[lastFrame])
	}, "motionblur=0.7"),

	define(func(e *passes.SSS, f *fixture) expectation {
		p := reference.SSSParams{
			Strength: or(e.Strength, 1), Correction: or(e.Correction, 1), Blend: vector(e.Blend, 0.3251, 0.45, 0.3584),
		}
		depth, mask := f.depthAndMask(f.anySize())
		return filtered(f.SSS(f.input(), depth, mask, p), 3+int(0.0125*p.Strength/nearestDepth))
	}, "sss=strength=300:correction=2"),

	define(func(e *passes.Scale, f *fixture) expectation {
		from, box := f.Layout.Size, image.Pt(or(e.Width, 0), or(e.Height, 0))
		size := scaledSize(from, box, e.Fit)
		want := f.Scale(f.input(), size.X, size.Y, scaleFilters[e.Filter])
		if e.Fit == passes.Cover && box.X*box.Y > 0 {
			want = f.Crop(want, image.Rectangle{Max: box}.Add(anchored(e.Anchor, size, box, image.Point{})), reference.Pixel{})
		}
		return filtered(want, 3*max(size.X/from.X+1, size.Y/from.Y+1))
	}, "scale=width=37:height=71", "scale=width=45:filter=bilinear", "scale=height=29:filter=nearest",
		"scale=width=53:height=40:filter=lanczos"),

	define(func(e *passes.Crop, f *fixture) expectation {
		return pointwise(f.Crop(f.input(), or(e.Rect, image.Rectangle{}), reference.Pixel{}))
	}), // Its trials are in the rows of planes, since no rectangle suits every size.

	define(func(e *passes.Flip, f *fixture) expectation {
		return pointwise(f.Flip(f.input(), e.Direction == passes.Vertical))
	}, "flip"),

	define(func(e *passes.Rotate, f *fixture) expectation {
		want, exact := f.Rotate(f.input(), or(e.Degrees, 0), or(e.Expand, 1) == 1, color(e.Color, 0, 0, 0))
		if exact {
			return pointwise(want)
		}
		return filtered(want, 2)
	}, "rotate=90", "rotate=1.5:color=#20304080"),

	define(func(e *passes.Pad, f *fixture) expectation {
		size := image.Pt(or(e.Width, f.Layout.Size.X), or(e.Height, f.Layout.Size.Y))
		canvas := image.Rectangle{Max: size}.Sub(anchored(e.Anchor, size, f.Layout.Size, image.Point{}))
		return pointwise(f.Crop(f.input(), canvas, color(e.Color, 0, 0, 0)))
	}, "pad=2060:color=#ffd700c0"),

	define(func(e *passes.Denoise, f *fixture) expectation {
		return filtered(f.Denoise(f.input(), or(e.Strength, 5)/255), 3)
	}, "denoise=40"),

	define(func(e *passes.Deinterlace, f *fixture) expectation {
		if e.Order == passes.AsTagged {
			return pointwise(f.Copy(f.input()))
		}
		return filtered(f.Deinterlace(f.sequence(), int(e.Order-passes.TopFirst)), 3)
	}, "deinterlace=tff", "deinterlace=bff"),

	define(func(e *passes.Deband, f *fixture) expectation {
		return filtered(f.Deband(f.input(), reference.DebandParams{
			Threshold: or(e.Threshold, 2.7) / 255, Radius: or(e.Radius, 16), Grain: or(e.Grain, 0) / 255,
			Step: f.outputStep(), Seed: or(e.Seed, 0),
		}), 0)
	}, "deband=16:radius=3:grain=12"),

	define(func(e *passes.Tonemap, f *fixture) expectation {
		curve := map[passes.ToneOperator]reference.Curve{
			passes.ACES: reference.ACES, passes.AgX: reference.AgX, passes.Neutral: reference.Neutral,
			passes.Reinhard: reference.Reinhard, passes.Blender: reference.Blender,
		}[e.Operator]
		if e.Operator != passes.BT2390 {
			return pointwise(f.Tonemap(f.input(), curve, or(e.Exposure, 0)))
		}
		peak := 203.0
		if f.FloatBits > 0 {
			peak = 1000
		}
		return pointwise(f.Tonemap(f.Tonemap(f.input(), nil, or(e.Exposure, 0)), reference.BT2390(peak), 0))
	}, "tonemap=aces:exposure=1", "tonemap=agx", "tonemap=neutral", "tonemap=reinhard:exposure=-1", "tonemap=blender",
		"tonemap=bt2390:exposure=0.5"),

	define(func(e *passes.WhiteBalance, f *fixture) expectation {
		return pointwise(f.WhiteBalance(f.input(), or(e.Temperature, 6500), or(e.Tint, 0)))
	}, "whitebalance=3800:tint=0.2"),

	define(func(e *passes.CDL, f *fixture) expectation {
		slope, offset, power := vector(e.Slope, 1, 1, 1), vector(e.Offset, 0, 0, 0), vector(e.Power, 1, 1, 1)
		return pointwise(f.CDL(f.input(), slope, offset, power, or(e.Saturation, 1)))
	}, "cdl=slope=1.1/1/0.9:offset=0.02/0/-0.02:power=1/1.2/0.8:saturation=0.8"),

	define(func(e *passes.Curves, f *fixture) expectation {
		var points [4][]float32
		for i, curve := range []passes.Opt[passes.Points]{e.Red, e.Green, e.Blue, e.All} {
			points[i] = or(curve, passes.PointsOf(0, 0, 1, 1)).Numbers()
		}
		return pointwise(f.Curves(f.input(), points))
	}, "curves=0/0.05/0.25/0.15/0.75/0.85/1/1:red=0.1/0/0.4/0.6/0.6/0.5/0.9/1:blue=0/0.1/1/0.9"),

	define(func(e *passes.Hue, f *fixture) expectation { return pointwise(f.Hue(f.input(), or(e.Degrees, 0))) }, "hue=75"),

	define(func(e *passes.LUT, f *fixture) expectation {
		spaces := []reference.Space{passes.EncodedValues: reference.Encoded, passes.LinearValues: reference.Linear}
		return pointwise(f.LUT(f.input(), luts[filepath.Base(e.Cube.Path())], or(e.Strength, 1), spaces[e.In], spaces[e.Out]))
	}, "lut=1d.cube", "lut=3d.cube:strength=0.8", "lut=shaped.cube:in=linear:strength=0.7"),

	define(func(e *passes.HDRBloom, f *fixture) expectation {
		return filtered(f.HDRBloom(f.input(), reference.HDRBloomParams{
			Threshold: or(e.Threshold, 1), Knee: or(e.Knee, 0.5), Intensity: or(e.Intensity, 0.5),
			Radius: or(e.Radius, 0.04), Clamp: or(e.Clamp, 256),
		}), f.Layout.Size.Y/2)
	}, "hdrbloom=0.4:intensity=1"),

	define(func(e *passes.Skin, f *fixture) expectation {
		p := reference.SkinParams{
			Width: or(e.Width, 0.012), FOV: or(e.FOV, 40),
			Strength: vector(e.Strength, 0.48, 0.41, 0.28), Falloff: vector(e.Falloff, 1, 0.37, 0.3),
		}
		depth, mask := f.depthAndMask(f.Layout.Size)
		return filtered(f.Skin(f.input(), depth, mask, p), 1+int(p.Reach(depth.H, nearestDepth)))
	}, "skin=0.1"),

	define(func(e *passes.Sharpen, f *fixture) expectation {
		return filtered(f.Sharpen(f.input(), or(e.Amount, 0.7)), 1)
	}, "sharpen=0.5"),

	define(func(e *passes.Vignette, f *fixture) expectation {
		return pointwise(f.Vignette(f.input(), or(e.Amount, 0.5), or(e.Start, 0.35), color(e.Color, 0, 0, 0)))
	}, "vignette=0.8:color=navy"),

	define(func(e *passes.Grain, f *fixture) expectation {
		return pointwise(f.Grain(f.sequence()[lastFrame], or(e.Amount, 0.08), or(e.Size, 0.001), or(e.Seed, 0), lastFrame))
	}, "grain=0.5:size=0.04:seed=7"),

	define(func(e *passes.Dither, f *fixture) expectation {
		if isFloat(f.Layout) { // it is left out
			return pointwise(f.Copy(f.input()))
		}
		return pointwise(f.Dither(f.sequence()[lastFrame], or(e.Amount, 1), f.outputStep(), or(e.Seed, 0), lastFrame))
	}, "dither=16:seed=7"),

	define(func(e *passes.Aberration, f *fixture) expectation {
		amount := or(e.Amount, 0.003)
		return filtered(f.Aberration(f.input(), amount), 1+int(math.Abs(amount)*f.height()))
	}, "aberration=0.05"),

	define(func(e *passes.Blend, f *fixture) expectation {
		mode := map[passes.BlendMode]reference.BlendMode{
			passes.BlendAdd:      func(u, o, ua, oa float64) float64 { return u*oa + o*ua },
			passes.BlendMultiply: func(u, o, _, _ float64) float64 { return u * o },
			// Without the limits, two highlights would make black.
			passes.BlendScreen: func(u, o, ua, oa float64) float64 { return u*oa + o*ua - min(u, 1)*min(o, 1) },
		}[e.Mode]
		overlay, size := f.overlay(or(e.With, "overlay")), f.Layout.Size
		if box := or(e.Size, image.Point{}); box != (image.Point{}) {
			size = scaledSize(size, box, passes.Stretch)
		}
		corner := anchored(or(e.Anchor, passes.TopLeft), f.Layout.Size, size, or(e.At, image.Point{}))
		return pointwise(f.Blend(f.input(), overlay, image.Rectangle{Max: size}.Add(corner), mode, or(e.Opacity, 1)))
	}, "blend=multiply:opacity=0.7"),

	// Alone, within would restore what it is given. A blend before it changes both colour and alpha.
	define(func(e *passes.Within, f *fixture) expectation {
		return filtered(f.Within(f.input(), f.original, f.inside(e, f.Layout.Size), e.Invert), 0)
	}, "blend,within=rect=1/2/20/9:feather=0.2", "blend,within=invert", "blend,within=feather=0.1"),

	define(func(e *passes.FXAA, f *fixture) expectation {
		return filtered(f.FXAA(f.input(), or(e.Threshold, 0.125), or(e.Subpixel, 0.5)), 1)
	}, "fxaa"),

	define(func(e *passes.DOF, f *fixture) expectation {
		depth, _ := f.depthAndMask(f.Layout.Size)
		aperture := or(e.Aperture, 0.02)
		return filtered(f.DOF(f.input(), depth, or(e.Focus, 1), aperture), 2+int(1.3*aperture*f.height()))
	}, "dof=0.7:aperture=0.05"),

	define(func(e *passes.AO, f *fixture) expectation {
		p := reference.AOParams{Radius: or(e.Radius, 0.5), FOV: or(e.FOV, 40), Intensity: or(e.Intensity, 1), Only: or(e.Only, 0)}
		return filtered(f.AO(f.input(), f.sceneDepth(), p), 0)
	}, "ao=0.4:intensity=1.5:only=0.3"),

	define(func(e *passes.Fog, f *fixture) expectation {
		depth, _ := f.depthAndMask(f.Layout.Size)
		density, start, opacity := or(e.Density, 0.05), or(e.Start, 0), or(e.Opacity, 1)
		depth = reference.DistanceFromEye(depth, or(e.FOV, 0))
		return pointwise(f.Fog(f.input(), depth, density, start, opacity, color(e.Color, 192, 200, 208)))
	}, "fog=2:start=0.6:opacity=0.9:fov=20"),

	define(func(e *passes.TAA, f *fixture) expectation {
		motion, depth := f.sceneMotion()
		p := reference.TAAParams{Blend: or(e.Blend, 0.1), Scale: or(e.Scale, 1), Motion: motion, Depth: depth}
		if p.Size = image.Pt(or(e.Width, 0), or(e.Height, 0)); p.Size.X > 0 {
			p.Scale = float64(p.Size.X) / float64(motion.W)
		} else if p.Size.Y > 0 {
			p.Scale = float64(p.Size.Y) / f.height()
		}
		if f.Seed%3 == 1 {
			p.Reactive = f.addData(passes.ReactiveInput, gray(f.Layout.Size), func(u, v float64) reference.Pixel {
				return reference.Pixel{max(u+v-1, 0)}
			})
		}
		return filtered(f.TAA(f.sequence(), p), 4)
	}, "taa=0.3", "taa=scale=1.7"),

	define(func(e *passes.VectorBlur, f *fixture) expectation {
		motion, depth := f.sceneMotion()
		return filtered(f.VectorBlur(f.input(), motion, depth, or(e.Shutter, 0.5), or(e.Limit, 0.2)), 7)
	}, "vectorblur=3.7"),

	define(func(e *passes.AutoExposure, f *fixture) expectation {
		return filtered(f.AutoExposure(f.sequence(), reference.ExposureParams{
			Key: or(e.Key, 0.18), Low: or(e.Low, 0.1), High: or(e.High, 0.9), Min: or(e.Min, -10), Max: or(e.Max, 10),
			Rise: or(e.Rise, 1), Fall: or(e.Fall, 0.33), Interval: 1.0 / 60,
		}), 0)
	}, "autoexposure=rise=0.05:fall=0.02"),

	define(func(_ *passes.CameraMotionBlur, f *fixture) expectation {
		depth, _ := f.depthAndMask(f.Layout.Size)
		return filtered(f.CameraMotionBlur(f.input(), depth, camera), 1+int(camera.Limit*f.height()/2))
	}, cameraBlur),
}
