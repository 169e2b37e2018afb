package bench

import (
	"context"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
)

// A Stat sums up the times of one thing, in milliseconds.
type Stat struct {
	Median float64 `json:"median_ms"`
	P95    float64 `json:"p95_ms"`
	Spread float64 `json:"spread"` // the interquartile range over the median

	samples []float64 // in the order they were taken
}

func (s *Stat) add(d time.Duration) { s.samples = append(s.samples, d.Seconds()*1000) }

func (s *Stat) summarize() {
	sorted := slices.Sorted(slices.Values(s.samples))
	s.Median, s.P95 = quantile(sorted, 0.5), quantile(sorted, 0.95)
	s.Spread = ratio(quantile(sorted, 0.75)-quantile(sorted, 0.25), s.Median)
}

func quantile(sorted []float64, q float64) float64 {
	at := q * float64(len(sorted)-1)
	below, above := sorted[int(at)], sorted[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

// ratio is 0 where a clock too coarse for the work would make it infinite.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// A Ratio is the median of paired ratios, and bounds that hold the true median
// with a probability of 99.9%.
type Ratio struct {
	Median float64 `json:"median"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// MinFrames is the fewest pairs that can give such bounds.
const MinFrames = 11

// pairedRatio compares times taken side by side. The bounds are the sign
// test's, which assumes nothing of the noise but that it favours neither side.
func pairedRatio(a, b []float64) Ratio {
	n := len(a)
	ratios := make([]float64, n)
	for i := range ratios {
		ratios[i] = ratio(a[i], b[i])
	}
	slices.Sort(ratios)

	// outside is how many may lie past each bound.
	outside, logChance := 0, -float64(n)*math.Ln2
	for tail := math.Exp(logChance); ; outside++ {
		logChance += math.Log(float64(n-outside) / float64(outside+1))
		tail += math.Exp(logChance)
		if tail > 0.0005 {
			break
		}
	}
	return Ratio{quantile(ratios, 0.5), ratios[outside], ratios[n-1-outside]}
}

// A Difference compares two pictures as 16-bit premultiplied sRGB. Both fields are nil if their sizes differ.
type Difference struct {
	Largest *float64 `json:"max_difference"` // in any channel, in steps of 1/255
	PSNR    *float64 `json:"psnr_db"`        // of red, green and blue; nil if those are equal
}

// Differ runs one frame of each program, and compares the results.
func Differ(ctx context.Context, a, b *compute.Program, src compute.Frames) (Difference, error) {
	var frames [2]compute.Frame
	for i, program := range []*compute.Program{a, b} {
		dst := compute.Frames{compute.Color: {Layout: compute.Layout{Format: compute.RGBA16, Alpha: compute.Premultiplied}}}
		if err := program.Run(ctx, dst, src); err != nil {
			return Difference{}, err
		}
		frames[i] = dst[compute.Color]
	}
	if frames[0].Size != frames[1].Size {
		return Difference{}, nil
	}
	p, q := frames[0].Planes[0].Pix, frames[1].Planes[0].Pix
	var largest, squares float64
	for i := 0; i < len(p); i += 2 {
		d := (float64(binary.LittleEndian.Uint16(p[i:])) - float64(binary.LittleEndian.Uint16(q[i:]))) / math.MaxUint16
		largest = max(largest, math.Abs(d))
		if i%8 != 6 {
			squares += d * d
		}
	}
	d := Difference{Largest: new(255 * largest)}
	if squares > 0 {
		d.PSNR = new(10 * math.Log10(float64(3*len(p)/8)/squares))
	}
	return d, nil
}
