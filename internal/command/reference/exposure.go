package reference

import (
	"math"
	"slices"
)

// ExposureParams are the parameters of AutoExposure, and the seconds between frames.
type ExposureParams struct{ Key, Low, High, Min, Max, Rise, Fall, Interval float64 }

// AutoExposure returns the last frame.
func (c Context) AutoExposure(frames []*Image, p ExposureParams) *Image {
	stops := min(max(0, p.Min), p.Max)
	for i, frame := range frames {
		mean, metered := c.meter(c.Convert(frame, c.Working, Linear), p.Low, p.High)
		switch goal := min(max(math.Log2(p.Key)-mean, p.Min), p.Max); {
		case !metered:
		case i == 0:
			stops = goal
		case goal > stops:
			stops = mix(goal, stops, math.Exp(-p.Interval/p.Rise))
		default:
			stops = mix(goal, stops, math.Exp(-p.Interval/p.Fall))
		}
	}
	return c.Tonemap(frames[len(frames)-1], nil, stops)
}

// meter returns the mean of log2 luminance between two quantiles.
func (c Context) meter(img *Image, low, high float64) (mean float64, metered bool) {
	var levels []float64
	for _, p := range img.Pix {
		p = c.limit(p)
		if c.Alpha == Premultiplied {
			p = c.limit(p.unpremultiply())
		}
		if p.luminance() >= 1.0/65536 && (p[alpha] > 0 || c.Alpha == Data) {
			levels = append(levels, math.Log2(p.luminance()))
		}
	}
	slices.Sort(levels)
	count := float64(len(levels))
	from := min(low*count, count-1)
	to := max(high*count, from+1)
	for i, level := range levels {
		mean += level * max(min(float64(i+1), to)-max(float64(i), from), 0) / (to - from)
	}
	return mean, count > 0
}
