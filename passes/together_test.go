package passes_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

// This file tests the engine's effects beside one another, and beside the geometry.

func focusedDisc(_ int, x, y float64) surfacePoint {
	if math.Hypot(x-96, y-54) < 30 {
		return still(pixel{4, 3, 2, 1})
	}
	return surfacePoint{color: grey(0.05), depth: 50}
}

func TestDOFAfterTAAIsSteady(t *testing.T) {
	for name, scene := range map[string]stage{"a disc": focusedDisc, "wires": wires(0)} {
		for _, scale := range []float64{1, 2} {
			_, swing := scene.stillTake(scale).screen(t, compute.Options{}, ",dof=focus=5:aperture=0.08").flicker()
			wantBetween(t, fmt.Sprintf("the swing of %s at %g", name, scale), swing, 0, 40)
		}
	}
}

func TestDOFKeepsAFocusedEdge(t *testing.T) {
	in := stage(focusedDisc).truth(0, 4)
	depth := draw(in.W, in.H, func(x, y int) pixel { return grey(focusedDisc(0, float64(x)+0.5, float64(y)+0.5).depth) })
	inSteps := func(p pixel) pixel { return grey(255 * shown(p[0])) }
	got := plainRig(t, "dof=focus=5:aperture=0.08", floats).with(passes.DepthInput, depth).run(in)
	wantSame(t, "the disc", got.Map(inSteps), in.Map(inSteps), 25)
}

func TestTAAGivesAnySize(t *testing.T) {
	color := pixel{0.2, 0.5, 4, 1}
	for text, size := range map[string]image.Point{
		"scale=1.3": {131, 87}, "scale=1.7": {172, 114}, "scale=3": {303, 201},
		"width=202": {202, 134}, "width=101:height=400": {101, 400},
	} {
		r := plainRig(t, "taa="+text, floats).moving(flat(101, 67, pixel{}))
		for range 3 {
			wantSame(t, text, r.run(flat(101, 67, color)), flat(size.X, size.Y, color), 1e-4)
		}
	}
	_, err := compile(parse(t, "taa=width=4"))
	wantError(t, err, "cannot reduce 8x8 to 4x")
}

func TestTAAIsCleanAtOnceAfterACut(t *testing.T) {
	for _, scale := range []float64{1, 2} {
		cut := stage(func(frame int, x, y float64) surfacePoint {
			switch {
			case frame == 70 && x > 64: // the rest of the picture goes on
				return still(grey(0.3))
			case y < 54:
				return wires(0)(frame, x, y)
			}
			return crossing(pixel{}, false)(-100, x, y)
		})
		got := cut.movingTake(scale, 70, 70).screen(t, compute.Options{}, "").got[0]
		wantFlat(t, "after the cut", draw(120, stageHeight, func(x, y int) pixel { return got.At(72+x, y) }), grey(0.3), 0.001)
	}
}

func TestAMovingLampHasNoDarkRim(t *testing.T) {
	lamp := stage(func(frame int, x, y float64) surfacePoint {
		p := surfacePoint{color: grey(0.3), depth: 5, motion: [2]float64{-0.63, -0.2}}
		if math.Hypot(x-60-0.63*float64(frame), y-40-0.2*float64(frame)) < 2.5 {
			p.color = pixel{30, 11, 1, 1}
		}
		return p
	})
	for _, scale := range []float64{1, 2} {
		darkest := 0.3
		for _, p := range lamp.movingTake(scale, 40, 40).screen(t, compute.Options{}, "").got[0].Pix {
			darkest = min(darkest, p[0], p[1], p[2])
		}
		wantAtLeast(t, "the darkest value", darkest, 0.2)
	}
}

func TestTheJitterFollowsThePicture(t *testing.T) {
	k := wires(0).stillTake(2)
	run := func(text string) *picture {
		r, out := plainRig(t, text, floats), compute.Frames{}
		for _, in := range k.frames[:40] {
			check(t, r.program.Run(t.Context(), out, in))
		}
		return conform.Image(out[compute.Color])
	}
	turned := screening{got: []*picture{run("rotate=90,taa=scale=2,rotate=270")}, truths: k.truths}
	wantAtLeast(t, "dB", turned.decibels(withinBorder), 33)
}

func TestRenderingFollowsTheScale(t *testing.T) {
	size := image.Pt(96, 54)
	for text, want := range map[string]struct {
		cycle int
		bias  float32
	}{
		"fog": {8, 0}, "taa": {8, 0}, "fog,taa=0.1@1..0.2@9:scale=2": {32, -1},
		"taa=height=216": {128, -2}, "taa=scale=1.5": {18, -0.585},
	} {
		chain := parse(t, text)
		first, cycle := chain.Rendering(0, size), 1
		for chain.Rendering(cycle, size) != first {
			cycle++
		}
		if cycle != want.cycle || !near(float64(first.LODBias), float64(want.bias), 0.001) {
			t.Errorf("%s has a cycle of %d and a bias of %g, want %+v", text, cycle, first.LODBias, want)
		}
	}
}

func TestPixelsFadeOutOfTheMeter(t *testing.T) {
	stops := func(dark float64) float64 {
		r := plainRig(t, "autoexposure", floats)
		r.run(twoTone(100, 20, inRect(0, 0, 10, 20), grey(0.5), grey(math.Exp2(dark))))
		got, _ := passes.Exposure(r.program)
		return got
	}
	wantBetween(t, "the change", math.Abs(stops(-15.95)-stops(-16.05)), 0, 1)
}

func TestExposureAfterBlackNeedsOnlyItsPreRoll(t *testing.T) {
	from := func(first int) float64 {
		r, light := plainRig(t, "autoexposure", floats), 0.0
		for second := first; second <= 12; second++ {
			r.program.SetClock(compute.Clock{Seconds: float64(second) - 0.99*float64(second/12)})
			light = r.run(flat(8, 8, grey(map[int]float64{0: 1.5, 12: 1.5}[second]))).At(0, 0)[0]
		}
		return light
	}
	wantBetween(t, "the range over the whole run", from(3)/from(0), 0.996, 1.004)
}

func TestSkinAndFogKeepTheirFieldOfViewThroughACrop(t *testing.T) {
	in, depth := hashed(160, 120), flat(160, 120, grey(2))
	run := func(text string) *picture {
		return plainRig(t, text+",crop=12/12/36/76", floats).with(passes.DepthInput, depth).run(in)
	}
	const moves = "crop=20/50/100/60,rotate=90"
	for _, effect := range []string{"skin=0.1", "fog=0.3:fov=90"} {
		wantSame(t, effect, run(moves+","+effect), run(effect+","+moves), 0.002)
	}
}

func TestFogGoesByDistanceFromTheEye(t *testing.T) {
	ray := func(i, length int) float64 { return (2*float64(i) + 1 - float64(length)) / 30 }
	sphere := draw(50, 30, func(x, y int) pixel { return grey(10 / math.Sqrt(1+math.Pow(math.Hypot(ray(x, 50), ray(y, 30)), 2))) })
	got := plainRig(t, "fog=0.05:fov=90:color=white", floats).with(passes.DepthInput, sphere).run(flat(50, 30, grey(0)))
	wantFlat(t, "a sphere around the eye", got, grey(1-math.Exp(-0.5)), 1e-4)
}

func TestFXAASmoothsABlackCutOut(t *testing.T) {
	coverage := func(color float64) *picture {
		in := twoTone(60, 20, func(x, y int) bool { return 7*y > x+30 }, grey(color), pixel{})
		return apply(t, "fxaa", floats, in).Map(func(p pixel) pixel { return grey(p[3]) })
	}
	black := coverage(0)
	wantSame(t, "the coverage", black, coverage(1), 1e-4)
	wantBetween(t, "a stair", black.At(4, 5)[0], 0.3, 0.9)
}

func TestSharpenWorksAboveWhite(t *testing.T) {
	got := apply(t, "sharpen", floats, columns(1, 1, 1.2, 1.6, 1.8, 1.8))
	wantBetween(t, "the foot", got.At(1, 0)[0], 0.9, 0.995)
	wantBetween(t, "the shoulder", got.At(4, 0)[0], 1.81, 1.9)
	wantAtLeast(t, "beside a highlight", apply(t, "sharpen=1", floats, columns(0.01, 0.01, 500, 500)).At(1, 0)[0], 0.005)
}

func TestANearHighlightHasAnEvenRim(t *testing.T) {
	const radius = 0.08 * 720
	for i := range 3 {
		lit := inRect(78+i, 360+i, 80+i, 362+i)
		got := plainRig(t, "dof=4:aperture=0.08", floats).with(passes.DepthInput, twoTone(161, 720, lit, grey(2), grey(4))).
			run(spot(161, 720, lit, 1000))
		m, level, inner, outer := momentsOf(got, nil, 0), 4000/(math.Pi*radius*radius), math.Inf(1), 0.0
		for at, p := range got.Pix {
			if d := math.Hypot(float64(at%got.W)-m.x, float64(at/got.W)-m.y) / radius; p[0] < 0.03*level {
				inner = min(inner, d)
			} else {
				outer = max(outer, d)
			}
		}
		wantBetween(t, "the rim's unevenness", 100*(outer-inner), 0, 4)
	}
}
