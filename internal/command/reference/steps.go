package reference

import (
	"fmt"
	"math"
)

// Worst is the largest error of a comparison, and where it first occurs.
type Worst struct {
	Steps float64
	// X and Y are −1 if the images differ in size.
	X, Y, Channel int
	Got, Want     float64
}

// String describes the error for a test's failure message.
func (w Worst) String() string {
	if w.X < 0 {
		return "the images differ in size"
	}
	return fmt.Sprintf("%.3f steps at (%d, %d) in %c: got %.6g, want %.6g",
		w.Steps, w.X, w.Y, "RGBA"[w.Channel], w.Got, w.Want)
}

// Steps returns the largest error of got over all pixels and channels. A step
// is 1/255 of the largest value of input or want within reach pixels on either
// axis, or of 1 if that is larger. Reach is measured on want's grid, and input
// may have another size. All three images must be premultiplied.
//
// A value that is not finite, or a got of the wrong size, is +Inf steps away.
func Steps(got, want, input *Image, reach int) Worst {
	if got.W != want.W || got.H != want.H {
		return Worst{Steps: math.Inf(1), X: -1, Y: -1}
	}
	peaks := localPeaks(want, input, reach)
	worst := Worst{Got: got.Pix[0][0], Want: want.Pix[0][0]}
	for i, pixel := range want.Pix {
		for channel, wanted := range pixel {
			actual := got.Pix[i][channel]
			steps := math.Abs(actual-wanted) * 255 / peaks[i]
			if math.IsNaN(steps) {
				steps = math.Inf(1)
			}
			if steps > worst.Steps {
				worst = Worst{Steps: steps, X: i % want.W, Y: i / want.W, Channel: channel, Got: actual, Want: wanted}
			}
		}
	}
	return worst
}

// localPeaks returns the size of 255 steps at each pixel of want.
func localPeaks(want, input *Image, reach int) []float64 {
	w, h := want.W, want.H
	peaks := make([]float64, w*h)
	for y := range h {
		top, bottom := overlap(y, h, input.H)
		for x := range w {
			left, right := overlap(x, w, input.W)
			peak := max(1, want.At(x, y).peak(maxFloatValue))
			for j := top; j < bottom; j++ {
				for i := left; i < right; i++ {
					peak = max(peak, input.At(i, j).peak(maxValue))
				}
			}
			peaks[y*w+x] = peak
		}
	}
	for y := range h {
		dilate(peaks[y*w:], w, 1, reach)
	}
	for x := range w {
		dilate(peaks[x:], h, w, reach)
	}
	return peaks
}

// overlap returns the half-open range of a line of to pixels that pixel i of from covers.
func overlap(i, from, to int) (start, end int) {
	return i * to / from, ((i+1)*to + from - 1) / from
}

// peak clamps as an effect does, so that an infinite input cannot excuse every error near it.
func (p Pixel) peak(top float64) float64 {
	largest := 0.0
	for _, v := range p {
		largest = max(largest, clamp(v, top))
	}
	return largest
}

// dilate replaces each of n values, stride apart, with the largest within reach
// of it. Its time does not depend on reach.
func dilate(line []float64, n, stride, reach int) {
	type candidate struct {
		index int
		value float64
	}
	reach = min(reach, n)
	falling := make([]candidate, 0, n)
	next := 0
	for i := range n {
		for ; next < n && next <= i+reach; next++ {
			value := line[next*stride]
			for len(falling) > 0 && falling[len(falling)-1].value <= value {
				falling = falling[:len(falling)-1]
			}
			falling = append(falling, candidate{next, value})
		}
		if falling[0].index < i-reach {
			falling = falling[1:]
		}
		line[i*stride] = falling[0].value
	}
}
