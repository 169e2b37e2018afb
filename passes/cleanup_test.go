package passes_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/vkfx/vkfx/internal/command/reference"
)

func rounded(img *picture) *picture {
	return img.Map(func(p pixel) pixel {
		for i, v := range p {
			p[i] = math.Round(255*min(max(v, 0), 1)) / 255
		}
		return p
	})
}

// rmsSteps is over the colours of what lies a margin in from the borders.
func rmsSteps(a, b *picture, margin int) float64 {
	sum := 0.0
	for y := margin; y < a.H-margin; y++ {
		for x := margin; x < a.W-margin; x++ {
			for c := range 3 {
				sum += math.Pow(255*(a.At(x, y)[c]-b.At(x, y)[c]), 2)
			}
		}
	}
	return math.Sqrt(sum / float64(3*(a.W-2*margin)*(a.H-2*margin)))
}

func TestDebandBringsBandsNearerToTheirRamp(t *testing.T) {
	blurred := func(img *picture) *picture { return reference.Context{}.Gaussian(img, 3, 9) }
	for _, c := range [][2]float64{{16, 0}, {23, 0.5}, {32, 0.8}, {32, math.Pi / 2}} {
		ramp := draw(240, 200,
			func(x, y int) pixel { return grey(.3 + (float64(x)*math.Cos(c[1])+float64(y)*math.Sin(c[1]))/c[0]/255) })
		got := apply(t, "deband", bytes8, rounded(ramp))
		share := rmsSteps(blurred(got), blurred(ramp), 24) / rmsSteps(blurred(rounded(ramp)), blurred(ramp), 24)
		if noise := rmsSteps(got, ramp, 24); share > 0.6 || noise > 0.7 {
			t.Errorf("bands of %g pixels keep %.2f of their error, with noise of %.2f steps", c[0], share, noise)
		} else {
			t.Logf("%g: %.2f, %.2f", c, share, noise)
		}
	}
	for _, detail := range []*picture{
		draw(60, 60, func(x, _ int) pixel { return grey(float64(100+x/30*8) / 255) }),
		draw(60, 60, func(x, y int) pixel { return grey(float64(100+(x/2+y/2)%2*4) / 255) }),
	} {
		wantSame(t, "detail", apply(t, "deband", bytes8, detail), detail, 1e-6)
	}
}

func TestCleanUpOnAPhotograph(t *testing.T) {
	clean, random := photo(t), rand.New(rand.NewPCG(1, 2))
	if psnr := 20 * math.Log10(255/rmsSteps(apply(t, "deband", bytes8, clean), clean, 0)); psnr < 50 {
		t.Errorf("deband leaves %.1f dB", psnr)
	}
	for chain, c := range map[string][2]float64{"denoise=5": {5, 2.8}, "denoise=10": {10, 4.5}, "denoise=20": {20, 6.6}} {
		noisy := rounded(clean.Map(func(p pixel) pixel {
			return pixel{p[0] + random.NormFloat64()*c[0]/255, p[1] + random.NormFloat64()*c[0]/255,
				p[2] + random.NormFloat64()*c[0]/255, 1}
		}))
		gain := 20 * math.Log10(rmsSteps(noisy, clean, 0)/rmsSteps(apply(t, chain, bytes8, noisy), clean, 0))
		if gain < c[1] {
			t.Errorf("%s gains %.2f dB, want %g", chain, gain, c[1])
		} else {
			t.Logf("%s: %.2f dB", chain, gain)
		}
	}
}
