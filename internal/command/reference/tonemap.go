package reference

import (
	"math"
	"slices"
)

// A Curve maps scene light to display light, and keeps alpha.
type Curve func(Pixel) Pixel

// Tonemap applies an exposure in stops, then a curve if there is one.
func (c Context) Tonemap(img *Image, curve Curve, exposure float64) *Image {
	return c.mapIn(Linear, img, func(p Pixel) Pixel {
		p = p.mapColor(func(v float64) float64 { return v * math.Exp2(exposure) })
		if curve != nil {
			p = curve(p)
		}
		return p
	})
}

func (p Pixel) through(rows [3][3]float64) Pixel {
	return Pixel{p.dot(rows[0]), p.dot(rows[1]), p.dot(rows[2]), p[alpha]}
}

// ACES is Hill's fit with a gain of 1.6 and no offset.
func ACES(p Pixel) Pixel {
	return p.through([3][3]float64{{0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}}).
		mapColor(func(v float64) float64 {
			v *= 1.6
			return (v*v + 0.0245786*v) / (0.983729*v*v + 0.432951*v + 0.238081)
		}).
		through([3][3]float64{{1.60475, -0.53108, -0.07367}, {-0.10208, 1.10813, -0.00605}, {-0.00327, -0.07276, 1.07602}}).
		mapColor(func(v float64) float64 { return clamp(v, 1) })
}

// AgX uses the polynomial of degree 6 for its sigmoid.
func AgX(p Pixel) Pixel {
	return p.through([3][3]float64{{0.842479, 0.078434, 0.079224}, {0.042328, 0.878469, 0.079166}, {0.042376, 0.078434, 0.879143}}).
		mapColor(func(v float64) (y float64) {
			x := clamp((math.Log2(v)+12.47393)/(12.47393+4.026069), 1)
			for power, k := range []float64{-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5} {
				y += k * math.Pow(x, float64(power))
			}
			return y
		}).
		through([3][3]float64{{1.196879, -0.098021, -0.09903}, {-0.052897, 1.151903, -0.098961}, {-0.052972, -0.098043, 1.151074}}).
		mapColor(func(v float64) float64 { return math.Pow(clamp(v, 1), 2.2) })
}

// Blender is the formula behind Blender's AgX.
func Blender(p Pixel) Pixel {
	c := p.through([3][3]float64{{.54482, .37379, .08140}, {.14042, .75414, .10544}, {.08881, .17887, .73232}}).
		mapColor(func(v float64) float64 { return max(v, 1e-10) })
	y := c.mapColor(func(v float64) float64 {
		u, s := math.Log2(v/0.18)*2.4/16.5, 0.71520
		if u < 0 {
			s = 0.56568
		}
		return math.Pow(max(0.48944+u/math.Pow(1+math.Pow(math.Abs(u/s), 1.5), 2.0/3), 0), 2.4)
	})
	return y.withHue(y.hue() + 0.6*math.Remainder(c.hue()-y.hue(), 360)).
		through([3][3]float64{{1.96489, -.85599, -.10890}, {-.29931, 1.32640, -.02709}, {-.16435, -.23818, 1.40254}}).
		mapColor(func(v float64) float64 { return clamp(v, 1) })
}

// Neutral is Khronos PBR Neutral.
func Neutral(p Pixel) Pixel {
	const fresnel, start, desaturation = 0.04, 0.76, 0.15
	offset := fresnel
	if x := min(p[0], p[1], p[2]); x < 2*fresnel {
		offset = x - x*x/(4*fresnel)
	}
	p = p.mapColor(func(v float64) float64 { return v - offset })
	peak := p.brightest()
	if peak < start {
		return p
	}
	newPeak := 1 - (1-start)*(1-start)/(peak+1-2*start)
	return p.mapColor(func(v float64) float64 { return mix(v*newPeak/peak, newPeak, 1-1/(desaturation*(peak-newPeak)+1)) })
}

// Reinhard is c / (1 + c).
func Reinhard(p Pixel) Pixel { return p.mapColor(func(v float64) float64 { return v / (1 + v) }) }

// ExposureParams are the parameters of AutoExposure, and the seconds between frames.
type ExposureParams struct{ Key, Low, High, Min, Max, Rise, Fall, Interval float64 }

// AutoExposure returns the last frame.
func (c Context) AutoExposure(frames []*Image, p ExposureParams) *Image {
	stops, memory := min(max(0, p.Min), p.Max), 0.0
	for _, frame := range frames {
		mean, metered := c.meter(c.Convert(frame, c.Working, Linear), p.Low, p.High)
		switch goal := min(max(math.Log2(p.Key)-mean, p.Min), p.Max); {
		case !metered:
			memory *= math.Exp(-p.Interval / max(p.Rise, p.Fall))
		case goal > stops:
			stops, memory = mix(goal, stops, memory*math.Exp(-p.Interval/p.Rise)), 1
		default:
			stops, memory = mix(goal, stops, memory*math.Exp(-p.Interval/p.Fall)), 1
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
	weight := func(level float64) float64 { return smoothstep(-16, -12, level) }
	count, before := 0.0, 0.0
	for _, level := range levels {
		count += weight(level)
	}
	from := min(low*count, max(count-1, 0))
	to := max(high*count, from+min(count, 1))
	for _, level := range levels {
		mean += level * max(min(before+weight(level), to)-max(before, from), 0) / (to - from)
		before += weight(level)
	}
	return mean, count > 0
}
