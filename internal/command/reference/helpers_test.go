package reference

import (
	"math"
	"testing"
)

// printed is the precision of a worked value given to four decimals.
const printed = 0.51e-4

const exact = 1e-12

var (
	black = Pixel{0, 0, 0, 1}
	white = Pixel{1, 1, 1, 1}

	defaultEdge  = EdgeParams{Color: black, Background: white, Luma: [3]float64{0.2125, 0.7154, 0.0721}}
	defaultBloom = BloomParams{Threshold: 0.6, Intensity: 1, Spread: 0.6, Iterations: 3, Downsample: 2}
	strongSSS    = SSSParams{Strength: 160, Correction: 1, Blend: [3]float64{0.3251, 0.45, 0.3584}}
)

func grey(v float64) Pixel { return Pixel{v, v, v, 1} }

func flat(w, h int, p Pixel) *Image {
	return generate(w, h, func(int, int) Pixel { return p })
}

// columns returns an opaque grey image, four rows high.
func columns(values ...float64) *Image {
	return generate(len(values), 4, func(x, _ int) Pixel { return grey(values[x]) })
}

func step() *Image { return columns(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1) }

func transpose(img *Image) *Image {
	return generate(img.H, img.W, func(x, y int) Pixel { return img.At(y, x) })
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// checkColumns checks one channel of every row, from column first on.
func checkColumns(t *testing.T, img *Image, channel, first int, want ...float64) {
	t.Helper()
	for y := range img.H {
		for i, v := range want {
			if got := img.At(first+i, y)[channel]; !near(got, v, printed) {
				t.Fatalf("channel %d at (%d, %d) = %.5f, want %.4f", channel, first+i, y, got, v)
			}
		}
	}
}

func checkFlat(t *testing.T, img *Image, want Pixel, tolerance float64) {
	t.Helper()
	for i, got := range img.Pix {
		for channel := range got {
			if !near(got[channel], want[channel], tolerance) {
				t.Fatalf("pixel (%d, %d) = %v, want %v", i%img.W, i/img.W, got, want)
			}
		}
	}
}
