package passes_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// A wheel turns by some degrees in a frame, in the middle of a picture of 320x240. A fan has only five blades of it.
type wheel struct {
	degrees float64
	fan     bool
}

func fromHub(x, y int) complex128 { return complex(float64(x)+0.5-160, float64(y)+0.5-120) }

func (w wheel) covers(z complex128) bool {
	return cmplx.Abs(z) < 100 && (!w.fan || cmplx.Abs(z) < 15 || math.Cos(5*(cmplx.Phase(z)-0.2)) > 0.3)
}

func (w wheel) colorAt(z complex128) pixel {
	if !w.covers(z) {
		return pixel{0.02, 0.03, 0.06, 1}
	}
	k := 0.6 + 0.4*math.Sin(real(z)/4)*math.Sin(imag(z)/4)
	return pixel{0.9 * k, 0.5 * k, 0.1 * k, 1}
}

// errorOf returns each pixel's error in steps, against straight streaks.
func (w wheel) errorOf(t *testing.T, o compute.Options) *picture {
	t.Helper()
	turn := cmplx.Rect(1, -w.degrees*math.Pi/180) - 1
	covers := func(x, y int) bool { return w.covers(fromHub(x, y)) }
	motion := draw(320, 240, func(x, y int) (m pixel) {
		if covers(x, y) {
			m[0], m[1] = real(fromHub(x, y)*turn), imag(fromHub(x, y)*turn)
		}
		return m
	})
	got := newRig(t, "vectorblur", floats, o).with(passes.DepthInput, twoTone(320, 240, covers, grey(3), grey(10))).
		moving(motion).run(draw(320, 240, func(x, y int) pixel { return w.colorAt(fromHub(x, y)) }))
	return draw(320, 240, func(x, y int) (truth pixel) {
		for i := range 64 {
			for c, v := range w.colorAt(fromHub(x, y) / (1 + complex((float64(i)+0.5)/128-0.25, 0)*turn)) {
				truth[c] += v / 64
			}
		}
		for c := range truth {
			truth[c] = 255 * (shown(got.At(x, y)[c]) - shown(truth[c]))
		}
		return truth
	})
}

func TestVectorBlurUnderRotation(t *testing.T) {
	for w, limits := range map[wheel][2]float64{{20, false}: {44, 4.5}, {45, false}: {44, 4}, {45, true}: {42, 4.5}} {
		inBothTunings(t, func(t *testing.T, o compute.Options) {
			errors := w.errorOf(t, o)
			blurred := apply(t, "gaussian=1:radius=4", floats, errors.Map(func(p pixel) pixel { return pixel{p[0], p[1], p[2], 1} }))
			var jumps []float64
			squares := 0.0
			for i, p := range blurred.Pix {
				if x, y, jump := i%320, i/320, 0.0; cmplx.Abs(fromHub(x, y)) < 115 {
					for c := range 3 {
						jump = max(jump, math.Abs(p[c]-blurred.At(x-1, y)[c]), math.Abs(p[c]-blurred.At(x, y-1)[c]))
						squares += errors.Pix[i][c] * errors.Pix[i][c] / (3 * 255 * 255)
					}
					jumps = append(jumps, jump)
				}
			}
			slices.Sort(jumps)
			wantAtLeast(t, fmt.Sprint(w, " in dB"), -10*math.Log10(squares/float64(len(jumps))), limits[0])
			wantBetween(t, fmt.Sprint(w, " in jumps"), jumps[len(jumps)*995/1000], 0, limits[1])
		})
	}
}
