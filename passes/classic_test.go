package passes_test

import (
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

func TestFiltersKeepAFlatPictureFlat(t *testing.T) {
	for _, chain := range []string{"gaussian=4", "gaussian=16", "boxblur=3", "boxblur=20", "spreadblur", "pyramidblur"} {
		wantFlat(t, chain, apply(t, chain, bytes8, flat(37, 23, grey(200./255))), grey(200./255), 0)
	}
	wantFlat(t, "gaussian=50", apply(t, "gaussian=50", bytes8, flat(3, 3, grey(77./255))), grey(77./255), 0)
	for _, chain := range []string{"fxaa", "sharpen=1", "aberration", "hdrbloom", "dither"} {
		want := pixel{0, 100. / 255, 150. / 255, 1}
		wantFlat(t, chain, apply(t, chain, bytes8, flat(20, 20, want)), want, 0)
	}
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
	return twoTone(64, 64, func(x, y int) bool { return inside(x-32, y-32) }, grey(1), pixel{})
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

func TestCopyKeepsEverySixteenBitValue(t *testing.T) {
	all := draw(256, 256, func(x, y int) pixel { return grey(float64(256*y+x) / 65535) })
	wantSame(t, "copy", apply(t, "copy", compute.Layout{Format: compute.RGBA16}, all), all, 0)
}

func TestMotionBlurRestartsAtAResizeOrReset(t *testing.T) {
	r := plainRig(t, "motionblur", bytes8)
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

func TestScatteringLeavesUnmaskedPixelsExact(t *testing.T) {
	for _, c := range []struct {
		chain string
		img   *picture
		depth float64
		x, y  int // of a masked pixel
	}{{"sss=300", hashed(40, 30), .5, 30, 15}, {"skin=0.2", hashed(64, 64), 1, 40, 40}} {
		w, h := c.img.W, c.img.H
		got := plainRig(t, c.chain, bytes8).with(passes.DepthInput, flat(w, h, grey(c.depth))).
			with(passes.MaskInput, spot(w, h, inRect(w/2, 0, w, h), 1)).run(c.img)
		wantSame(t, c.chain, draw(w/2, h, got.At), draw(w/2, h, c.img.At), 0)
		if got.At(c.x, c.y) == c.img.At(c.x, c.y) {
			t.Errorf("%s leaves a masked pixel unchanged", c.chain)
		}
	}
}

// These are the values that docs/effects.md prints.
func TestWorkedValues(t *testing.T) {
	stairs := columns(.4, .4, .4, .5, .5, .5)
	for _, c := range []struct {
		chain string
		in    *picture
		first int
		want  []float64
	}{
		{"edge", stairs, 0, []float64{.4, .4, .24, .3, .5, .5}},
		{"edge=only=1", stairs, 0, []float64{1, 1, .6, .6, 1, 1}},
		{"edge=only=1", columns(.4, .4, .4, .5, .5, .5, .5, .4, .4, .4), 0, []float64{1, 1, .6, .6, 1, 1, .6, .6, 1, 1}},
		{"edge=only=1:operator=scharr", stairs, 0, []float64{1, 1, .6, .6, 1, 1}},
		{"edge=only=1:operator=prewitt", stairs, 0, []float64{1, 1, .7, .7, 1, 1}},
		{"edge=only=1:operator=roberts", stairs, 0, []float64{1, 1, .8, 1, 1, 1}},
		{"gaussian=sigma=1:radius=2", columns(0, 0, 0, 1, 0, 0, 0), 0, []float64{0, .0545, .2442, .4026, .2442, .0545, 0}},
		{"spreadblur", step(), 4, []float64{.2747, .3329, .3969, .4644, .5356, .6031, .6671, .7253}},
		{"pyramidblur=1.5", step(), 4, []float64{.1562, .2188, .3125, .4375, .5625, .6875, .7812, .8438}},
		{"bloom", step(), 4, []float64{.1099, .1332, .1588, .1858, 1.2142, 1.2412, 1.2668, 1.2901}},
	} {
		wantColumns(t, c.chain, apply(t, c.chain, floats, c.in), 0, c.first, c.want...)
	}

	got := apply(t, "color=1.2:saturation=0.5:contrast=1.1", floats, flat(1, 1, pixel{.8, .4, .2, 1}))
	wantFlat(t, "color", got, pixel{.7368, .4728, .3408, 1}, 0.0001)

	got = plainRig(t, "sss=160", floats).with(passes.DepthInput, flat(16, 4, grey(.5))).run(step())
	wantColumns(t, "sss, red", got, 0, 6, .0668, .1249, .8751, .9332)
	wantColumns(t, "sss, green", got, 1, 6, .0925, .1729, .8271, .9075)
}

func TestMotionBlurFadesToBlack(t *testing.T) {
	r := plainRig(t, "motionblur=0.9", bytes8)
	wantFlat(t, "the first frame", r.run(flat(3, 2, grey(1))), grey(1), 0)
	for frame := 1; frame <= 60; frame++ {
		got := r.run(flat(3, 2, grey(0)))
		if want, ok := map[int]float64{10: 89, 60: 0}[frame]; ok {
			wantFlat(t, "a black frame", got, grey(want/255), 0)
		}
	}
}
