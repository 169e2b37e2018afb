package reference

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Color adjusts brightness, saturation and contrast. Luminance is taken before
// brightening, so brightness does nothing at saturation 0.
func (c Context) Color(img *Image, brightness, saturation, contrast float64) *Image {
	return c.mapIn(c.Working, img, func(p Pixel) Pixel {
		grey := p.luminance()
		return p.mapColor(func(v float64) float64 { return mix(0.5, mix(grey, v*brightness, saturation), contrast) })
	})
}

// WhiteBalance adapts from one black body to that at 6500 K, and then lowers green.
func (c Context) WhiteBalance(img *Image, kelvin, tint float64) *Image {
	toXYZ := mgl64.Mat3{0.4123908, 0.2126390, 0.0193308, 0.3575843, 0.7151687, 0.1191948, 0.1804808, 0.0721923, 0.9505322}
	bradford := mgl64.Mat3{0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296}
	cones := func(t float64) mgl64.Vec3 {
		u := (0.860117757 + t*(1.54118254e-4+t*1.28641212e-7)) / (1 + t*(8.42420235e-4+t*7.08145163e-7))
		v := (0.317398726 + t*(4.22806245e-5+t*4.20481691e-8)) / (1 + t*(-2.89741816e-5+t*1.61456053e-7))
		return bradford.Mul3x1(mgl64.Vec3{1.5 * u / v, 1, (4 - u - 10*v) / (2 * v)})
	}
	toCones, from, to := bradford.Mul3(toXYZ), cones(kelvin), cones(6500)
	return c.mapIn(Linear, img, func(p Pixel) Pixel {
		v := toCones.Mul3x1(mgl64.Vec3(p[:3]))
		for i := range v {
			v[i] *= to[i] / from[i]
		}
		v = toCones.Inv().Mul3x1(v)
		return Pixel{v[0], v[1] * math.Exp2(-tint), v[2]}
	})
}

// CDL is the ASC's colour decision list.
func (c Context) CDL(img *Image, slope, offset, power [3]float64, saturation float64) *Image {
	return c.mapIn(c.Working, img, func(p Pixel) Pixel {
		for i := range 3 {
			p[i] = math.Pow(max(slope[i]*p[i]+offset[i], 0), power[i])
		}
		grey := p.dot([3]float64{0.2126, 0.7152, 0.0722})
		return p.mapColor(func(v float64) float64 { return mix(grey, v, saturation) })
	})
}

// Hue adds degrees to HSV's hue.
func (c Context) Hue(img *Image, degrees float64) *Image {
	return c.mapIn(c.Working, img, func(p Pixel) Pixel { return p.withHue(p.hue() + degrees) })
}

func (p Pixel) hue() float64 {
	top, chroma := slices.Index(p[:3], p.brightest()), p.brightest()-min(p[0], p[1], p[2])
	if chroma == 0 {
		return 0
	}
	return 120*float64(top) + 60*(p[(top+1)%3]-p[(top+2)%3])/chroma
}

func (p Pixel) withHue(degrees float64) Pixel {
	high, low := p.brightest(), min(p[0], p[1], p[2])
	for i := range 3 {
		away := math.Abs(math.Remainder(degrees-120*float64(i), 360))
		p[i] = mix(high, low, clamp(away/60-1, 1))
	}
	return p
}

// Curves takes red, green and blue through their own curves of x/y points, and then through the fourth curve.
func (c Context) Curves(img *Image, points [4][]float32) *Image {
	return c.mapIn(Encoded, img, func(p Pixel) Pixel {
		for i := range 3 {
			p[i] = pchip(points[3], pchip(points[i], p[i]))
		}
		return p
	})
}

func pchip(points []float32, at float64) float64 {
	if points == nil {
		return at
	}
	var x, y, h, s []float64
	for i := 0; i < len(points); i += 2 {
		x, y = append(x, float64(points[i])), append(y, float64(points[i+1]))
		if i > 0 {
			h, s = append(h, x[i/2]-x[i/2-1]), append(s, (y[i/2]-y[i/2-1])/(x[i/2]-x[i/2-1]))
		}
	}
	n := len(s)
	end := func(near, far int) float64 {
		if n == 1 || s[near] == 0 {
			return s[near]
		}
		return s[near] * clamp(1+h[near]*(1-s[far]/s[near])/(h[near]+h[far]), 3)
	}
	d := []float64{end(0, 1)}
	for i := 1; i < n; i++ {
		d = append(d, 0)
		if s[i-1]*s[i] > 0 {
			d[i] = 3 * (h[i-1] + h[i]) / ((2*h[i]+h[i-1])/s[i-1] + (h[i]+2*h[i-1])/s[i])
		}
	}
	d = append(d, end(n-1, n-2))
	i, _ := slices.BinarySearch(x[1:n], at)
	t := clamp((at-x[i])/h[i], 1)
	return mix(y[i], y[i+1], t*t*(3-2*t)) + h[i]*t*(1-t)*(d[i]*(1-t)-d[i+1]*t) + max(at-1, 0)
}
