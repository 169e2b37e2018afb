package reference

import "math"

// whiteNits is the nits of linear 1.
const whiteNits = 203

const pqM1, pqM2, pqC1, pqC2, pqC3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875

func toPQ(light float64) float64 {
	y := math.Pow(clamp(light*whiteNits/10000, 1), pqM1)
	return math.Pow((pqC1+pqC2*y)/(1+pqC3*y), pqM2)
}

func fromPQ(signal float64) float64 {
	p := math.Pow(clamp(signal, 1), 1/pqM2)
	return math.Pow(max(p-pqC1, 0)/(pqC2-pqC3*p), 1/pqM1) * 10000 / whiteNits
}

// BT2390 returns the curve that maps a peak, in nits, down to SDR white.
func BT2390(peak float64) Curve {
	return func(p Pixel) Pixel {
		n, top, shown := p.brightest(), toPQ(peak/whiteNits), toPQ(1)
		switch e := min(toPQ(n), top); {
		case peak <= whiteNits:
			return p.times(1 / max(n, 1))
		case e > 2*shown-top:
			return p.times(fromPQ(shown-(top-e)*(top-e)/(4*(top-shown))) / n)
		}
		return p
	}
}

var (
	from2020 = [3][3]float64{{1.660491, -0.587641, -0.072850}, {-0.124550, 1.132900, -0.008349}, {-0.018151, -0.100579, 1.118730}}
	to2020   = [3][3]float64{{0.627404, 0.329283, 0.043313}, {0.069097, 0.919540, 0.011362}, {0.016391, 0.088013, 0.895595}}
	luma2020 = [3]float64{0.2627, 0.6780, 0.0593}
)

// PQToSDR converts BT.2020 with a peak of 1,000 nits to sRGB.
func PQToSDR(p Pixel) Pixel { return toSDR(p.mapColor(fromPQ), 1000) }

// PQToSDRByPeakOf is [PQToSDR] with a small picture's own peak: its brightest channel in the even rows and columns,
// rounded up to a signal of 8 bits.
func PQToSDRByPeakOf(img *Image) func(Pixel) Pixel {
	brightest := 0.0
	for i, p := range img.Pix {
		if x, y := i%img.W, i/img.W; x%2 == 0 && y%2 == 0 {
			brightest = max(brightest, p.mapColor(fromPQ).through(from2020).brightest())
		}
	}
	peak := whiteNits * fromPQ(math.Ceil(256*toPQ(brightest))/256)
	return func(p Pixel) Pixel { return toSDR(p.mapColor(fromPQ), peak) }
}

// HLGToSDR converts BT.2020 on a display of 1,000 nits to sRGB.
func HLGToSDR(p Pixel) Pixel {
	scene := p.mapColor(func(v float64) float64 {
		if v <= 0.5 {
			return v * v / 3
		}
		return (math.Exp((v-0.55991073)/0.17883277) + 0.28466892) / 12
	})
	return toSDR(scene.times(1000*math.Pow(scene.dot(luma2020), 0.2)/whiteNits), 1000).withAlpha(p[alpha])
}

func toSDR(light Pixel, peak float64) Pixel {
	shown := BT2390(peak)(light.through(from2020).mapColor(func(v float64) float64 { return max(v, 0) }))
	return shown.mapColor(Encode).withAlpha(light[alpha])
}

// SDRToPQ gives sRGB the same light in BT.2020.
func SDRToPQ(p Pixel) Pixel { return p.mapColor(Decode).through(to2020).mapColor(toPQ) }

// SDRToHLG gives sRGB the same light on an HLG display of 1,000 nits.
func SDRToHLG(p Pixel) Pixel {
	shown := p.mapColor(Decode).through(to2020).times(whiteNits / 1000.0).withAlpha(p[alpha])
	return shown.mapColor(func(v float64) float64 {
		v /= math.Pow(max(shown.dot(luma2020), 1e-30), 1.0/6)
		if v <= 1.0/12 {
			return math.Sqrt(3 * v)
		}
		return 0.17883277*math.Log(12*v-0.28466892) + 0.55991073
	})
}
