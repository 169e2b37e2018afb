package passes_test

import (
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

func TestGradingWorkedValues(t *testing.T) {
	const s = "curves=0/0/.25/.15/.75/.85/1/1"
	for _, c := range []struct {
		chain    string
		layout   compute.Layout
		in, want pixel
	}{
		{"whitebalance=3200", floats, grey(.18), pixel{.0710, .1980, .5033, 1}},
		{"whitebalance=9000", floats, grey(.18), pixel{.2056, .1777, .1378, 1}},
		{"whitebalance=tint=0.2", floats, grey(.18), pixel{.18, .1567, .18, 1}},
		{"cdl=1.1/1/.9:offset=.02/0/-.02:power=1/1.2/.8:saturation=.8", floats,
			pixel{.8, .4, .2, 1}, pixel{.8092, .3557, .2739, 1}},
		{"cdl=2:power=0.1", floats, grey(512), grey(2)},
		{s, encodedFloats, pixel{.1, .4, .9, 1}, pixel{.0455, .3350, .9545, 1}},
		{"curves=red=.2/.1/.8/.9:all=0/0/1/.5", encodedFloats, pixel{.1, 1.5, .4, 1}, pixel{.05, 1, .2, 1}},
		{"hue=120", floats, pixel{1, 0, 0, 1}, pixel{0, 1, 0, 1}},
		{"hue=90", floats, pixel{.8, .4, .2, 1}, pixel{.3, .8, .2, 1}},
		{"tonemap=reinhard", floats, pixel{2, 1, .5, 0}, pixel{.6667, .5, .3333, 0}},
		{"tonemap=reinhard", floats, pixel{1, .5, .25, .1}, pixel{.4764, .3227, .1961, .1}},
		{"color=contrast=0.5", floats, pixel{.4, .2, 0, 0}, pixel{.2, .1, 0, 0}},
		{"color=contrast=0.5", floats, pixel{}, pixel{}},
	} {
		wantFlat(t, c.chain, apply(t, c.chain, c.layout, flat(3, 2, c.in)), c.want, 2e-4)
	}
}

func TestACurveNeedsRisingPoints(t *testing.T) {
	for _, points := range []string{"0/0", "0/0/1", "0.5/0/0.5/1", "1/0/0/1", "0/0/1/2"} {
		wantInvalid(t, "curves="+points, "all must be")
	}
}

func TestAGradeIsOneDispatch(t *testing.T) {
	lut := write(t, t.TempDir(), "a.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
	chain := "whitebalance=5000,cdl=1.1,curves=0/0/.5/.6/1/1,lut=" + lut + ",tonemap"
	for _, l := range []compute.Layout{floats, bytes8,
		{Format: compute.YUV420, Transfer: compute.PQ, YUV: compute.YUV{Bits: 10}}} {
		wantDispatches(t, chain, l, 1)
	}
}

func TestEmissivePixelsSurviveEveryEffect(t *testing.T) {
	fire := flat(40, 30, pixel{.6, .3, .15, 0})
	for _, effect := range passes.All() {
		if effect.Name == "edge" || effect.Name == "ao" {
			effect.Example = effect.Name // whose example paints over everything
		}
		got := exampleRig(t, effect.Example, floats, compute.Options{}, flat(40, 30, pixel{})).
			with(passes.DepthInput, flat(40, 30, grey(1))).run(fire)
		if p := got.At(got.W/2, got.H/2); p[0]+p[1]+p[2] < 0.3 || p[3] != 0 && effect.Name != "blend" {
			t.Errorf("%s gives %v", effect.Example, p)
		}
	}
}

func TestFiltersTreatZeroAlphaEmissionAsOpaque(t *testing.T) {
	pattern := func(alpha float64) *picture {
		return draw(24, 24,
			func(x, y int) pixel { return pixel{.1 + .5*float64((x+y/3)/4%2), .3, float64(x%2) * .2, alpha} })
	}
	for _, chain := range []string{"sharpen", "fxaa", "sss=300", "skin=0.2", "curves=0/0/1/1"} {
		r := plainRig(t, chain, floats)
		if chain[0] == 's' && chain != "sharpen" {
			r.with(passes.DepthInput, flat(24, 24, grey(1)))
		}
		wantSame(t, chain, r.run(pattern(0)), r.run(pattern(1)).
			Map(func(p pixel) pixel { return pixel{p[0], p[1], p[2], 0} }), 1e-4)
		for _, alpha := range []float64{0, .01, .5} {
			wantFlat(t, chain, r.run(flat(24, 24, pixel{2, .4, .001, alpha})), pixel{2, .4, .001, alpha}, 1e-4)
		}
	}
}

func TestEveryEffectWorksOnHDRVideo(t *testing.T) {
	for _, transfer := range []compute.Transfer{compute.PQ, compute.HLG} {
		l := compute.Layout{Format: compute.RGBA16, Alpha: compute.Opaque, Transfer: transfer}
		// These leave a flat picture as it is, in whatever space they work.
		for _, chain := range []string{"gaussian=2", "hdrbloom=100", "dof", "skin",
			"sharpen", "whitebalance=6500.001", "curves=0/0/1/1"} {
			in := pixel{.7, .5, .3, 1}
			got := newRig(t, chain, l, compute.Options{Linear: true}).
				with(passes.DepthInput, flat(9, 9, grey(2))).run(flat(9, 9, in))
			wantFlat(t, chain, got, in, 0.5/1023)
		}
	}
}

var halves = compute.Layout{Format: compute.RGBA16F, Alpha: compute.Premultiplied}

func TestEveryEffectKeepsVeryBrightValues(t *testing.T) {
	// These bring light down to a screen's, or draw in place of it.
	dimming := map[string]bool{"tonemap": true, "lut": true, "edge": true, "ao": true, "autoexposure": true, "shader": true}
	const sun = 1e9
	img := draw(40, 24, func(x, y int) pixel { return grey([]float64{sun, 0, math.MaxFloat32}[max(x-30, 0)*y%3]) })
	for _, e := range passes.All() {
		for _, tuning := range tunings {
			r := exampleRig(t, e.Example, floats, compute.Options{Tuning: tuning}, img).
				with(passes.DepthInput, flat(40, 24, grey(2)))
			brightest := 0.0
			for _, p := range r.run(img).Pix {
				for _, v := range p {
					brightest = max(brightest, v) // NaN stays
				}
			}
			if !(brightest <= math.MaxFloat32) || brightest < sun/2 && !dimming[e.Name] {
				t.Errorf("%s with %v kernels gives at most %g", e.Example, tuning, brightest)
			}
		}
	}
}

func TestVeryBrightValuesClampToTheLargestHalf(t *testing.T) {
	for _, text := range []string{"copy", "color=2", "gaussian=3"} {
		src, dst := conform.Frame(flat(9, 9, grey(4e5)), floats), compute.Frames{compute.Color: {Layout: halves}}
		wantFlat(t, text, conform.Image(plainRig(t, text, floats).convert(src, dst)), grey(65504), 1e-3)
	}
}

func TestACopyOfFloatsIsExact(t *testing.T) {
	for l, p := range map[compute.Layout]pixel{halves: {-.25, 65504, -0x1p-24, 2}, floats: {-.25, 0x1p120, -0x1p100, -1}} {
		for _, o := range []compute.Options{{}, {NoOptimize: true}, {Tuning: compute.GPU}, {Linear: true}} {
			for _, text := range []string{"", "copy,copy"} {
				wantFlat(t, l.Format.String(), newRig(t, text, l, o).run(flat(9, 2, p)), p, 0)
			}
		}
	}
}
