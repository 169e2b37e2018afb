package passes_test

import (
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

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

	got = newRig(t, "sss=160", floats, compute.Options{}).with(passes.DepthInput, flat(16, 4, grey(.5))).run(step())
	wantColumns(t, "sss, red", got, 0, 6, .0668, .1249, .8751, .9332)
	wantColumns(t, "sss, green", got, 1, 6, .0925, .1729, .8271, .9075)
}

func TestMotionBlurFadesToBlack(t *testing.T) {
	r := newRig(t, "motionblur=0.9", bytes8, compute.Options{})
	wantFlat(t, "the first frame", r.run(flat(3, 2, grey(1))), grey(1), 0)
	for frame := 1; frame <= 60; frame++ {
		got := r.run(flat(3, 2, grey(0)))
		if want, ok := map[int]float64{10: 89, 60: 0}[frame]; ok {
			wantFlat(t, "a black frame", got, grey(want/255), 0)
		}
	}
}
