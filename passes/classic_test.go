package passes_test

import (
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

func TestBlursLeaveAFlatPictureAlone(t *testing.T) {
	for _, chain := range []string{"gaussian=4", "gaussian=16", "boxblur=3", "boxblur=20", "spreadblur", "pyramidblur"} {
		wantFlat(t, chain, apply(t, chain, bytes8, flat(37, 23, grey(200./255))), grey(200./255), 0)
	}
	wantFlat(t, "gaussian=50", apply(t, "gaussian=50", bytes8, flat(3, 3, grey(77./255))), grey(77./255), 0)
}

func TestBloomOfAFlatPicture(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 64}, {15, 15}} {
		wantFlat(t, "bloom", apply(t, "bloom", floats, flat(size[0], size[1], grey(.8))), grey(.96), 0.0001)
	}
}

func TestGaussianKeepsItsSumAndSigma(t *testing.T) {
	for chain, sigma := range map[string]float64{"gaussian=4": 4, "gaussian=12": 12} {
		for _, at := range []int{100, 101} { // on and off the grid of a reduced image
			line := make([]float64, 201)
			line[at] = 1
			got := apply(t, chain, floats, columns(line...))
			var sum, variance float64
			for x := range got.W {
				sum += got.At(x, 1)[0]
				variance += got.At(x, 1)[0] * float64((x-at)*(x-at))
			}
			if !near(sum, 1, 0.001) || !near(math.Sqrt(variance), sigma, 0.02*sigma) {
				t.Errorf("%s: the sum is %.4f and sigma %.3f", chain, sum, math.Sqrt(variance))
			}
		}
	}
}

func whiteOnNothing(inside func(x, y int) bool) *picture {
	return draw(64, 64, func(x, y int) pixel {
		if inside(x-32, y-32) {
			return grey(1)
		}
		return pixel{}
	})
}

func TestABlurHasNoDarkFringe(t *testing.T) {
	got := apply(t, "gaussian=4", bytes8, whiteOnNothing(func(x, y int) bool { return max(x, -x, y, -y) < 8 }))
	if got.At(42, 32)[3] < 8./255 {
		t.Error("the square did not spread")
	}
	for i, p := range got.Pix {
		if p[3] >= 8./255 && min(p[0], p[1], p[2]) < 254./255 {
			t.Fatalf("pixel %d is %.3f", i, p)
		}
	}
}

func TestBloomsHaloHasAlpha(t *testing.T) {
	got := apply(t, "bloom", bytes8, whiteOnNothing(func(x, y int) bool { return x*x+y*y < 100 }))
	if got.At(45, 32)[3] < 8./255 {
		t.Errorf("beside the disc is %.3f", got.At(45, 32))
	}
	for i, p := range got.Pix {
		if overWhite := p[0]*p[3] + 1 - p[3]; overWhite < 254./255 {
			t.Fatalf("pixel %d is %.3f", i, p)
		}
	}
}

func TestLinearChangesHowACheckerBlurs(t *testing.T) {
	checker := draw(41, 41, func(x, y int) pixel { return grey(float64((x + y) % 2)) })
	for linear, want := range map[bool]float64{false: 128, true: 188} {
		got := newRig(t, "gaussian=4", bytes8, compute.Options{Linear: linear}).run(checker)
		wantFlat(t, "the middle", draw(9, 9, func(x, y int) pixel { return got.At(16+x, 16+y) }), grey(want/255), 1.01/255)
	}
}

func TestEdgeIsTheSameUpAndDown(t *testing.T) {
	got := apply(t, "edge=only=1", floats, columns(.4, .4, .4, .5, .5, .5, .5, .4, .4, .4))
	wantColumns(t, "edge", got, 0, 0, 1, 1, .6, .6, 1, 1, .6, .6, 1, 1)
}

func TestCopyKeepsEverySixteenBitValue(t *testing.T) {
	all := draw(256, 256, func(x, y int) pixel { return grey(float64(256*y+x) / 65535) })
	wantSame(t, "copy", apply(t, "copy", compute.Layout{Format: compute.RGBA16}, all), all, 0)
}

func TestMotionBlurRestartsAtAResizeOrReset(t *testing.T) {
	r := newRig(t, "motionblur", bytes8, compute.Options{})
	wantFlat(t, "first", r.run(flat(8, 8, grey(200./255))), grey(200./255), 0)
	wantFlat(t, "resized", r.run(flat(9, 8, grey(50./255))), grey(50./255), 0)
	wantFlat(t, "mixed", r.run(flat(9, 8, grey(150./255))), grey(100./255), 0)
	r.program.Reset()
	wantFlat(t, "reset", r.run(flat(9, 8, grey(10./255))), grey(10./255), 0)
}

func TestEveryEffectStaysFinite(t *testing.T) {
	img := flat(33, 17, grey(.5))
	img.Set(3, 3, grey(math.NaN()))
	img.Set(10, 8, grey(math.Inf(1)))
	img.Set(20, 12, grey(1e30))
	for _, effect := range passes.All() {
		r := exampleRig(t, effect.Example, floats, compute.Options{}, img).with(passes.DepthInput, img)
		for frame, in := range []*picture{img, img, flat(33, 17, grey(.5))} {
			for i, p := range r.run(in).Pix {
				if !(min(p[0], p[1], p[2], p[3]) >= 0 && max(p[0], p[1], p[2], p[3]) <= 1.1e30) {
					t.Fatalf("%s, frame %d: pixel %d is %v", effect.Example, frame, i, p)
				}
			}
		}
	}
}

func TestANaNDoesNotBloom(t *testing.T) {
	img, want := flat(33, 17, grey(.5)), flat(33, 17, grey(.5))
	img.Set(3, 3, grey(math.NaN()))
	want.Set(3, 3, grey(0))
	wantSame(t, "bloom", apply(t, "bloom", floats, img), want, 0)
}

func TestSSSLeavesUnmaskedPixelsExact(t *testing.T) {
	img := draw(40, 30, func(x, y int) pixel { return grey(float64((x*37+y*101)%256) / 255) })
	mask := draw(40, 30, func(x, _ int) pixel { return grey(float64(x / 20)) })
	got := newRig(t, "sss=300", bytes8, compute.Options{}).with(passes.DepthInput, flat(40, 30, grey(.5))).
		with(passes.MaskInput, mask).run(img)
	wantSame(t, "unmasked", draw(20, 30, got.At), draw(20, 30, img.At), 0)
	if got.At(30, 15) == img.At(30, 15) {
		t.Error("a masked pixel is unchanged")
	}
}
