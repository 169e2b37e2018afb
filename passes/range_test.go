package passes_test

import (
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

var halves = compute.Layout{Format: compute.RGBA16F, Alpha: compute.Premultiplied}

func TestEveryEffectKeepsVeryBrightValues(t *testing.T) {
	// These bring light down to a screen's, or draw in place of it.
	dimming := map[string]bool{"tonemap": true, "lut": true, "edge": true, "ao": true, "autoexposure": true, "shader": true}
	const sun = 1e9
	img := draw(40, 24, func(x, y int) pixel { return grey([]float64{sun, 0, math.MaxFloat32}[max(x-30, 0)*y%3]) })
	for _, e := range passes.All() {
		for _, tuning := range []compute.Tuning{compute.CPU, compute.GPU} {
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
		r := newRig(t, text, floats, compute.Options{})
		dst := compute.Frames{compute.Color: {Layout: halves}}
		src := compute.Frames{compute.Color: conform.Frame(flat(9, 9, grey(4e5)), floats)}
		if err := r.program.Run(t.Context(), dst, src); err != nil {
			t.Fatal(err)
		}
		wantFlat(t, text, conform.Image(dst[compute.Color]), grey(65504), 1e-3)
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
