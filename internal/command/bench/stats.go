package bench

import (
	"math"
	"slices"
	"time"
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

// A Ratio is a median, with bounds that hold the true one with a probability of 99.9%.
type Ratio struct {
	Median float64 `json:"median"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// noise is how far the farther bound lies from the median, as a share of that.
func (r Ratio) noise() float64 { return ratio(max(r.High-r.Median, r.Median-r.Low), r.Median) }

// MinRounds is the fewest samples that can give such bounds.
const MinRounds = 11

// pairedRatio compares times taken side by side.
func pairedRatio(a, b []float64) Ratio {
	ratios := make([]float64, len(a))
	for i := range ratios {
		ratios[i] = ratio(a[i], b[i])
	}
	return boundMedian(ratios)
}

// boundMedian uses the sign test, which assumes nothing of how the noise is distributed.
func boundMedian(samples []float64) Ratio {
	n, sorted := len(samples), slices.Sorted(slices.Values(samples))

	// outside is how many may lie past each bound.
	outside, logChance := 0, -float64(n)*math.Ln2
	for tail := math.Exp(logChance); ; outside++ {
		logChance += math.Log(float64(n-outside) / float64(outside+1))
		tail += math.Exp(logChance)
		if tail > 0.0005 {
			break
		}
	}
	return Ratio{quantile(sorted, 0.5), sorted[outside], sorted[n-1-outside]}
}
