package passes_test

import (
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// numbered has a different value in each pixel, some of them negative.
func numbered(w, h int) *picture {
	return draw(w, h, func(x, y int) pixel {
		return pixel{float64(x), float64(y) - 1, math.Round(math.Abs(math.Sin(float64(x*7+y*y)))*256) / 256, 1}
	})
}

func TestMovesAreExact(t *testing.T) {
	img := numbered(7, 4)
	for chain, want := range map[string]*picture{
		"crop=2/1/3/2":  draw(3, 2, func(x, y int) pixel { return img.At(x+2, y+1) }),
		"flip=vertical": draw(7, 4, func(x, y int) pixel { return img.At(x, 3-y) }),
		"rotate=-90":    draw(4, 7, func(x, y int) pixel { return img.At(6-y, x) }),
		"rotate=540":    draw(7, 4, func(x, y int) pixel { return img.At(6-x, 3-y) }),
		"crop=0/0/2/1,pad=5:color=transparent": draw(5, 1, func(x, _ int) pixel {
			return map[int]pixel{1: img.At(0, 0), 2: img.At(1, 0)}[x]
		}),
	} {
		wantSame(t, chain, apply(t, chain, floats, img), want, 0)
	}
	if got := apply(t, "rotate=30", floats, numbered(100, 50)); got.W != 112 || got.H != 93 {
		t.Errorf("30 degrees give %dx%d", got.W, got.H)
	}
}

func TestMovesFuseIntoTheKernelsBesideThem(t *testing.T) {
	img := numbered(23, 14).Map(func(p pixel) pixel { return pixel{p[0] / 23, (p[1] + 1) / 14, p[2], 1} })
	for _, move := range []string{"crop=3/2/15/9", "flip,vignette", "rotate=90", "rotate=270,flip",
		"pad=30:height=19:anchor=bottom-right:color=red,vignette", "pad=200"} {
		for _, chain := range []string{move + ",sharpen", "sharpen,vignette," + move} {
			got, want := apply(t, chain, floats, img), newRig(t, chain, floats, compute.Options{NoOptimize: true}).run(img)
			wantSame(t, chain, got, want, 1e-5)
		}
	}
	for _, chain := range []string{"crop=3/2/15/9,flip,sharpen", "sharpen,rotate=90,pad=1200,flip"} {
		if n := len(planOf(t, chain, bytes8, compute.Options{}).Steps); n != 1 {
			t.Errorf("%s takes %d dispatches", chain, n)
		}
	}
}

func TestDepthMaskAndTheOriginalFollowThePicture(t *testing.T) {
	img := numbered(40, 30).Map(func(p pixel) pixel { return grey(p[2]) })
	for _, size := range []int{1, 2} {
		depth := draw(40/size, 30/size, func(x, y int) pixel { return grey(1 + float64(x/5+y/4)) })
		mask := draw(40/size, 30/size, func(x, _ int) pixel { return grey(float64(x / 7 % 2)) })
		for _, move := range []string{"flip", "rotate=90", "crop=4/6/30/20,flip=vertical,pad=50"} {
			moved := func(data *picture) *picture {
				if move[0] == 'c' {
					data = apply(t, "scale=40:filter=bilinear", floats, data)
				}
				return apply(t, move, floats, data)
			}
			const effects = "dof=2:aperture=0.1,sss=300,within"
			got := newRig(t, move+","+effects, floats, compute.Options{}).
				with(passes.DepthInput, depth).with(passes.MaskInput, mask).run(img)
			want := newRig(t, effects, floats, compute.Options{}).with(passes.DepthInput, moved(depth)).
				with(passes.MaskInput, moved(mask)).run(apply(t, move, floats, img))
			wantSame(t, move, got, want, 2e-3)
		}
	}
}

func TestScaleFitAndBlendPlacement(t *testing.T) {
	img := numbered(60, 40).Map(func(p pixel) pixel { return grey(p[2]) })
	wantSame(t, "contain", apply(t, "scale=20:height=20:fit=contain", floats, img),
		apply(t, "scale=20:height=13", floats, img), 0)
	wantSame(t, "cover", apply(t, "scale=20:height=20:fit=cover", floats, img),
		apply(t, "scale=30:height=20,crop=5/0/20/20", floats, img), 0)
	wantColumns(t, "lanczos",
		apply(t, "scale=16:filter=lanczos", encodedFloats, columns(.25, .25, .25, .25, .75, .75, .75, .75)), 0, 4,
		.2651, .2197, .1984, .3552, .6448, .8016, .7803, .7349)

	for options, corner := range map[string][2]int{"anchor=bottom-right:at=4/2": {76, 38},
		"at=-5/3": {-5, 3}, "size=20/0:anchor=center": {40, 20}} {
		got := exampleRig(t, "blend="+options, floats, compute.Options{}, flat(20, 10, grey(1))).
			run(flat(100, 50, grey(.25)))
		wantSame(t, options, got, draw(100, 50, func(x, y int) pixel {
			if x >= corner[0] && x < corner[0]+20 && y >= corner[1] && y < corner[1]+10 {
				return grey(1)
			}
			return grey(.25)
		}), 0)
	}
}

func TestScalingAHighlightDoesNotRing(t *testing.T) {
	lamp := spot(40, 40, func(x, y int) bool { return x/4 == 5 && y/4 == 5 }, 500).
		Map(func(p pixel) pixel { return grey(p[0] + .1) })
	for _, chain := range []string{"scale=17", "scale=17:filter=lanczos", "scale=90:filter=lanczos"} {
		for _, p := range apply(t, chain, floats, lamp).Pix {
			if p[0] < .075 {
				t.Fatalf("%s has %g on a ground of 0.1", chain, p[0])
			}
		}
	}
}
