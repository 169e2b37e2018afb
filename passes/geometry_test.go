package passes_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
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
		wantDispatches(t, chain, bytes8, 1)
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
			got := plainRig(t, move+","+effects, floats).
				with(passes.DepthInput, depth).with(passes.MaskInput, mask).run(img)
			want := plainRig(t, effects, floats).with(passes.DepthInput, moved(depth)).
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
		placed := inRect(corner[0], corner[1], corner[0]+20, corner[1]+10)
		wantSame(t, options, got, twoTone(100, 50, placed, grey(1), grey(.25)), 0)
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

// anamorphic runs a chain on pixels of an aspect, and returns the result with that of its own.
func anamorphic(t *testing.T, chain string, aspect float64, img *picture, others compute.Frames) (*picture, float64) {
	t.Helper()
	color := conform.Frame(img, floats)
	color.PixelAspect = float32(aspect)
	r := plainRig(t, chain, floats)
	maps.Copy(r.inputs, others)
	got := r.convert(color, compute.Frames{})
	return conform.Image(got), float64(cmp.Or(got.PixelAspect, 1))
}

// screenDisc is a picture that is 192 square on screen, with a disc in its middle.
func screenDisc(aspect, radius float64) *picture {
	return spot(int(192/aspect), 192, func(x, y int) bool {
		return math.Hypot((float64(x)+0.5)*aspect-96, float64(y)+0.5-96) < radius
	}, 1)
}

func TestDiscsStayRoundOnScreen(t *testing.T) {
	gray := compute.Layout{Format: compute.Gray32F}
	for _, aspect := range []float64{2, 0.5} {
		others := compute.Frames{
			passes.DepthInput: conform.Frame(flat(1, 1, grey(1)), gray),
			passes.MaskInput:  conform.Frame(screenDisc(aspect, 4), gray),
			"overlay":         conform.Frame(flat(8, 8, grey(1)), floats),
		}
		everywhere := compute.Frames{passes.DepthInput: others[passes.DepthInput]}
		box := fmt.Sprintf("%g/94/%g/4", 94/aspect, 4/aspect)
		for _, c := range []struct {
			chain  string
			radius float64
			others compute.Frames
		}{
			{"rotate=20", 40, nil},
			{"rotate=-50:expand=0", 40, nil},
			{"rotate=90", 40, nil},
			{"crop=1/0/" + fmt.Sprint(192/aspect-1) + "/192,rotate=90:expand=0", 20, nil},
			{"rotate=90@1..0@9", 40, nil},
			{"dof=focus=0.01:aperture=0.1", 4, others},
			{"dof=focus=9:aperture=0.1", 4, others},
			{"hdrbloom=0:intensity=64", 4, nil},
			{"skin=0.3:strength=1/1/1", 4, everywhere},
			{"cdl=offset=1,within=" + box + ":feather=0.2", 0, nil},
			{"cdl=offset=1,within=feather=0.2", 0, others},
			{"blend=size=0/40:anchor=center", 0, others},
		} {
			got, shape := anamorphic(t, c.chain, aspect, screenDisc(aspect, c.radius), c.others)
			m := momentsOf(got, nil, 0)
			if ratio := m.sx * shape / m.sy; !near(ratio, 1, 0.03) {
				t.Errorf("%s on pixels of %g:1 gives a shape of %.3f:1", c.chain, aspect, ratio)
			}
		}
	}
}

func TestRotateTurnsByTheAngleOnScreen(t *testing.T) {
	got, _ := anamorphic(t, "rotate=30", 2, spot(50, 60, func(x, y int) bool { return x/2 == 22 && (y+1)/2 == 15 }, 1), nil)
	// The picture is 100x60 on screen, and the spot lies 40 to the right of its centre.
	m := momentsOf(got, nil, 0)
	x, y := 2*(m.x+0.5)-float64(got.W), m.y+0.5-float64(got.H)/2
	if got.W != 58 || got.H != 102 || !near(x, 40*math.Sqrt(3)/2, 0.2) || !near(y, 20, 0.2) {
		t.Errorf("the spot is at %.2f, %.2f from the centre of %dx%d", x, y, got.W, got.H)
	}
}

func TestGrainAndAberrationAreMeasuredOnScreen(t *testing.T) {
	for chain, square := range map[string]*picture{
		"grain=0.5:size=0.1": flat(40, 40, grey(.5)),
		"aberration=0.1":     draw(80, 40, func(_, y int) pixel { return grey(float64(y) / 40) }),
	} {
		got, _ := anamorphic(t, chain, 2, draw(square.W/2, 40, square.At), nil)
		want := apply(t, chain, floats, square)
		wantSame(t, chain, got, draw(square.W/2, 40, func(x, y int) pixel { return want.At(2*x, y) }), 1e-5)
	}
}

func TestOcclusionKeepsThePixelAspectThroughAMove(t *testing.T) {
	depth := draw(24, 24, func(x, _ int) pixel { return grey(2 - math.Abs(float64(x)-11.5)/12) })
	others := compute.Frames{passes.DepthInput: conform.Frame(depth, compute.Layout{Format: compute.Gray32F})}
	got, _ := anamorphic(t, "flip,ao", 2, flat(24, 24, grey(1)), others)
	want, _ := anamorphic(t, "ao,flip", 2, flat(24, 24, grey(1)), others)
	wantSame(t, "ao", got, want, 1e-5)
}
