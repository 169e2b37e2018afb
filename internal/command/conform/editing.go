package conform

import (
	"context"
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
)

func expectEditing(effect passes.Effect, c reference.Context, img *reference.Image) (expectation, error) {
	black := mgl32.Vec4{0, 0, 0, 1}
	switch e := effect.(type) {
	case *passes.Flip:
		return expectation{c.Move(img, img.W, img.H, reference.Pixel{}, func(x, y int) (int, int) { return img.W - 1 - x, y }), 0, 1}, nil
	case *passes.Pad:
		w := or(e.Width, img.W)
		return expectation{c.Move(img, w, img.H, rgbaOf(or(e.Color, black)), func(x, y int) (int, int) { return x - (w-img.W)/2, y }), 0, 1}, nil
	case *passes.Rotate:
		if or(e.Degrees, 0) == 90 {
			return expectation{c.Move(img, img.H, img.W, reference.Pixel{}, func(x, y int) (int, int) { return y, img.H - 1 - x }), 0, 1}, nil
		}
		return expectation{c.Rotate(img, or(e.Degrees, 0), rgbaOf(or(e.Color, black))), 2, 2}, nil
	case *passes.Denoise:
		return expectation{c.Denoise(img, or(e.Strength, 5)/255), 3, 2}, nil
	case *passes.Deband:
		// Its taps are random, but it moves no pixel by more than its threshold and its dither.
		return expectation{c.BoxBlur(img, 0), 0, 2}, nil
	}
	return expectation{}, fmt.Errorf("%T has no reference", effect)
}

// window is a crop that keeps to the chroma of every layout.
var window = image.Rect(6, 4, 16, 14)

func windowTrial(l compute.Layout, o compute.Options) Trial {
	l.Size = image.Pt(19, 19)
	return Trial{Effect: fmt.Sprintf("crop=%d/%d/%d/%d", window.Min.X, window.Min.Y, window.Dx(), window.Dy()), Layout: l, Options: o}
}

// runWindow counts the bytes of a cropped video frame that are not the input's own.
func (t Trial) runWindow(ctx context.Context, program *compute.Program, random *rand.Rand) (result Result, err error) {
	src, dst := compute.NewFrame(t.Layout), compute.Frames{}
	for _, plane := range src.Planes {
		for i := range plane.Pix {
			plane.Pix[i] = byte(random.Uint32())
		}
	}
	if err := program.Run(ctx, dst, compute.Frames{compute.Color: src}); err != nil {
		return result, err
	}
	info, corner := pixel.Describe(t.Layout.Format), window.Min
	for i, plane := range dst[compute.Color].Planes {
		from := src.Planes[i].Pix[corner.Y*src.Planes[i].Stride+corner.X*info.Steps[i]*pixel.SampleBytes(t.Layout):]
		for at, got := range plane.Pix {
			if got != from[at/plane.Stride*src.Planes[i].Stride+at%plane.Stride] {
				result.Steps++
			}
		}
		corner = image.Pt(window.Min.X>>info.Shift.X, window.Min.Y>>info.Shift.Y)
	}
	return result, nil
}
