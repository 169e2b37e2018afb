package reference

import "math"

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
