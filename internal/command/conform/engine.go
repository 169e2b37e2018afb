package conform

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// addStage makes up depth and motion that hang together, since noise in them would turn on
// rounding: a slanted floor meets a wall under the sky, a card moves before them, and a post stands
// before that. An odd seed leaves out depth, if that is optional.
func (t Trial) addStage(src compute.Frames, optional bool) (depth, motion *reference.Image) {
	size := t.Layout.Size
	depth, motion = reference.New(size.X, size.Y), reference.New(size.X, size.Y)
	for i := range depth.Pix {
		switch u, v := (float64(i%size.X)+0.5)/float64(size.X), (float64(i/size.X)+0.5)/float64(size.Y); {
		case u > 0.55 && u < 0.62:
			depth.Pix[i][0] = 1.4
		case u > 0.3 && u < 0.7 && v > 0.27 && v < 0.8:
			depth.Pix[i][0], motion.Pix[i] = 1.62, reference.Pixel{-3.3, 1.27}
		case v > 0.13:
			depth.Pix[i][0] = 1 / max(0.45, 0.2+0.37*v+0.04*u)
		}
	}
	src[passes.MotionInput] = Frame(motion, compute.Layout{Format: compute.RGBA32F})
	if optional && t.Seed%2 == 1 {
		return nil, motion
	}
	src[passes.DepthInput] = Frame(depth, compute.Layout{Format: compute.Gray32F})
	return Image(src[passes.DepthInput]), motion
}

func expectEngine(effect passes.Effect, c reference.Context, in inputs) (expectation, error) {
	img := in.frames[len(in.frames)-1]
	switch e := effect.(type) {
	case *passes.AO:
		p := reference.AOParams{Radius: or(e.Radius, 0.5), FOV: or(e.FOV, 40), Intensity: or(e.Intensity, 1), Only: or(e.Only, 0)}
		return expectation{c.AO(img, in.depth, p), 0, 2}, nil
	case *passes.Fog:
		color := rgbaOf(or(e.Color, mgl32.Vec4{192, 200, 208, 255}.Mul(1.0/255)))
		return expectation{c.Fog(img, in.depth, or(e.Density, 0.05), or(e.Start, 0), or(e.Opacity, 1), color), 0, 1}, nil
	case *passes.TAA:
		return expectation{c.TAA(in.frames, in.motion, in.depth, or(e.Blend, 0.1)), 2, 2}, nil
	case *passes.VectorBlur:
		return expectation{c.VectorBlur(img, in.motion, in.depth, or(e.Shutter, 0.5)), 7, 2}, nil
	case *passes.AutoExposure:
		want, _ := c.AutoExposure(in.frames, reference.ExposureParams{
			Key: or(e.Key, 0.18), Low: or(e.Low, 0.1), High: or(e.High, 0.9), Min: or(e.Min, -10), Max: or(e.Max, 10),
			Rise: or(e.Rise, 1), Fall: or(e.Fall, 0.33), Interval: 1.0 / 60,
		})
		return expectation{want, 0, 2}, nil
	}
	return expectEditing(effect, c, img)
}
