package reference

import (
	"math"
	"testing"
)

// effects lists some effects of each kind, with parameters that keep the image's size.
func effects(c Context) map[string]func(*Image) *Image {
	return map[string]func(*Image) *Image{
		"copy":        c.Copy,
		"color":       func(img *Image) *Image { return c.Color(img, 1.2, 0.5, 1.1) },
		"edge":        func(img *Image) *Image { return c.Edge(img, defaultEdge) },
		"gaussian":    func(img *Image) *Image { return c.Gaussian(img, 1, 3) },
		"boxblur":     func(img *Image) *Image { return c.BoxBlur(img, 1) },
		"spreadblur":  func(img *Image) *Image { return c.SpreadBlur(img, 3, 0.6, 2) },
		"pyramidblur": func(img *Image) *Image { return c.PyramidBlur(img, 0.5, 2) },
		"bloom":       func(img *Image) *Image { return c.Bloom(img, defaultBloom) },
		"motionblur":  func(img *Image) *Image { return c.MotionBlur([]*Image{transpose(img), img}, 0.5)[1] },
		"sss":         func(img *Image) *Image { return c.SSS(img, flat(1, 1, Pixel{0.5}), nil, strongSSS) },
		"scale":       func(img *Image) *Image { return c.Scale(img, img.W, img.H, Bicubic) },
	}
}

func translucent() *Image {
	return generate(9, 9, func(x, y int) Pixel {
		return Pixel{float64(x) / 8, float64(y) / 8, float64(x*y%3) / 2, float64((x+2*y)%5) / 4}
	})
}

func TestResultsStayInRange(t *testing.T) {
	img := flat(9, 9, grey(0.5))
	for i, v := range []float64{math.NaN(), math.Inf(1), 1e30, -1} {
		img.Set(2*i, 3, Pixel{v, v, v, v})
	}
	for _, mode := range []Alpha{Straight, Premultiplied, Data} {
		for name, effect := range effects(Context{Alpha: mode}) {
			for _, p := range effect(img).Pix {
				low, high := min(p[0], p[1], p[2], p[3]), max(p[0], p[1], p[2], p[3])
				if math.IsNaN(low) || low < 0 || high > maxValue || (mode != Data && p[alpha] > 1) {
					t.Fatalf("%s in alpha mode %d gives %v", name, mode, p)
				}
			}
		}
	}
}

func TestStraightAndPremultipliedAgree(t *testing.T) {
	// Straight colour under alpha 0 cannot survive premultiplying.
	img := translucent().Map(func(p Pixel) Pixel { return p.withAlpha(max(p[alpha], 0.1)) })
	premultiplied := effects(Context{Alpha: Premultiplied})
	for name, effect := range effects(Context{Alpha: Straight}) {
		if worst := Steps(effect(img).Premultiply(), premultiplied[name](img.Premultiply()), img, 0); worst.Steps > 1e-9 {
			t.Errorf("%s: %v", name, worst)
		}
	}
}

func TestDataAlphaPassesThroughOpaqueColor(t *testing.T) {
	img := translucent()
	opaque := img.Map(func(p Pixel) Pixel { return p.withAlpha(1) })
	straight := effects(Context{})
	for name, effect := range effects(Context{Alpha: Data}) {
		got := effect(img)
		want := zip(straight[name](opaque), img, func(p, in Pixel) Pixel { return p.withAlpha(in[alpha]) })
		if name == "sss" { // Alpha is its mask, so only alpha is comparable.
			want = zip(got, img, func(p, in Pixel) Pixel { return p.withAlpha(in[alpha]) })
		}
		if worst := Steps(got, want, img, 0); worst.Steps > 1e-9 {
			t.Errorf("%s: %v", name, worst)
		}
	}
}

func TestBlurLeavesNoDarkFringe(t *testing.T) {
	img := step().Map(func(p Pixel) Pixel { return p.withAlpha(p[0]) })
	out := Context{}.BoxBlur(img, 2)
	checkColumns(t, out, 0, 6, 1, 1, 1, 1)
	checkColumns(t, out, alpha, 6, .2, .4, .6, .8)
}

func TestColorParameters(t *testing.T) {
	params := defaultEdge
	params.Only, params.Background = 1, Pixel{0.5, 0, 1, 0.5}
	for c, want := range map[Context]Pixel{
		{Alpha: Straight}:                  {0.5, 0, 1, 0.5},
		{Alpha: Premultiplied}:             {0.25, 0, 0.5, 0.5},
		{Alpha: Data}:                      {0.5, 0, 1, 1},
		{Alpha: Straight, Working: Linear}: {0.2140, 0, 1, 0.5},
	} {
		checkFlat(t, c.Edge(flat(2, 2, black), params), want, printed)
	}
}
