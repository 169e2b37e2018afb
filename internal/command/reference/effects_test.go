package reference

import (
	"math"
	"slices"
	"testing"
)

func TestColor(t *testing.T) {
	img := flat(1, 1, Pixel{0.8, 0.4, 0.2, 1})
	checkFlat(t, Context{}.Color(img, 1.2, 0.5, 1.1), Pixel{0.7368, 0.4728, 0.3408, 1}, printed)
	checkFlat(t, Context{}.Color(img, 5, 0, 1), grey(0.47058), exact)
}

func TestEdge(t *testing.T) {
	tests := []struct {
		name     string
		operator EdgeOperator
		only     float64
		want     []float64
	}{
		{"over the picture", Sobel, 0, []float64{.4, .4, .24, .3, .5, .5}},
		{"sobel", Sobel, 1, []float64{1, 1, .6, .6, 1, 1}},
		{"scharr", Scharr, 1, []float64{1, 1, .6, .6, 1, 1}},
		{"prewitt", Prewitt, 1, []float64{1, 1, .7, .7, 1, 1}},
		{"roberts", Roberts, 1, []float64{1, 1, .8, 1, 1, 1}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			params := defaultEdge
			params.Operator, params.Only = test.operator, test.only
			img := columns(.4, .4, .4, .5, .5, .5)
			checkColumns(t, Context{}.Edge(img, params), 0, 0, test.want...)
			checkColumns(t, transpose(Context{}.Edge(transpose(img), params)), 0, 0, test.want...)
		})
	}
}

func TestGaussian(t *testing.T) {
	line := columns(0, 0, 0, 1, 0, 0, 0)
	want := []float64{0, .0545, .2442, .4026, .2442, .0545, 0}
	checkColumns(t, Context{}.Gaussian(line, 1, 2), 0, 0, want...)
	checkColumns(t, transpose(Context{}.Gaussian(transpose(line), 1, 2)), 0, 0, want...)
	checkColumns(t, Context{}.Gaussian(line, 0, 2), 0, 0, 0, 0, 0, 1, 0, 0, 0)
	checkFlat(t, Context{}.Gaussian(flat(3, 3, grey(0.3)), 50, 150), grey(0.3), exact)
}

func TestBlursOfAStep(t *testing.T) {
	var c Context
	checkColumns(t, c.BoxBlur(step(), 2), 0, 5, 0, .2, .4, .6, .8, 1)
	checkColumns(t, c.SpreadBlur(step(), 3, 0.6, 2), 0, 4, .2747, .3329, .3969, .4644, .5356, .6031, .6671, .7253)
	checkColumns(t, c.PyramidBlur(step(), 1.5, 2), 0, 4, .1562, .2188, .3125, .4375, .5625, .6875, .7812, .8438)
}

func TestBloom(t *testing.T) {
	checkColumns(t, Context{}.Bloom(step(), defaultBloom), 0, 4,
		.1099, .1332, .1588, .1858, 1.2142, 1.2412, 1.2668, 1.2901)
	for _, size := range [][2]int{{1, 1}, {1, 64}, {15, 15}} {
		checkFlat(t, Context{}.Bloom(flat(size[0], size[1], grey(0.8)), defaultBloom), grey(0.96), exact)
	}
}

func TestMotionBlurFades(t *testing.T) {
	frames := slices.Repeat([]*Image{flat(1, 1, black)}, 61)
	frames[0] = flat(1, 1, white)
	out := Context{}.MotionBlur(frames, 0.9)
	for frame, want := range map[int]float64{0: 255, 10: 89, 60: 0} {
		if got := math.Round(out[frame].Pix[0][0] * 255); got != want {
			t.Errorf("frame %d = %v, want %v", frame, got, want)
		}
	}
}

func TestMotionBlurRestartsAfterResize(t *testing.T) {
	out := Context{}.MotionBlur([]*Image{flat(2, 2, grey(0.8)), flat(3, 2, grey(0.2))}, 0.5)
	checkFlat(t, out[1], grey(0.2), 0)
}

func TestSSS(t *testing.T) {
	for _, depth := range []*Image{flat(16, 4, Pixel{0.5}), flat(3, 7, Pixel{0.5})} {
		out := Context{}.SSS(step(), depth, nil, strongSSS)
		checkColumns(t, out, 0, 6, .0668, .1249, .8751, .9332)
		checkColumns(t, out, 1, 6, .0925, .1729, .8271, .9075)
	}
}

func TestSSSLeavesUnmaskedPixels(t *testing.T) {
	depth := flat(1, 1, Pixel{0.5})
	maskInAlpha := step().Map(func(p Pixel) Pixel { return p.withAlpha(p[0]) })
	for name, out := range map[string]*Image{
		"mask":  Context{}.SSS(step(), depth, step(), strongSSS),
		"alpha": Context{Alpha: Data}.SSS(maskInAlpha, depth, nil, strongSSS),
	} {
		if outside, inside := out.At(7, 0)[0], out.At(8, 0)[0]; outside != 0 || inside > 0.95 {
			t.Errorf("%s: red is %v outside and %v inside, want only the inside softened", name, outside, inside)
		}
	}
}

func TestSSSBackground(t *testing.T) {
	want := Context{}.SSS(step(), flat(1, 1, Pixel{maxValue}), nil, strongSSS)
	for _, depth := range []float64{0, -1, math.NaN(), math.Inf(1), math.Inf(-1)} {
		if got := (Context{}).SSS(step(), flat(1, 1, Pixel{depth}), nil, strongSSS); !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("depth %v is not read as background", depth)
		}
	}
}

func TestScale(t *testing.T) {
	var c Context
	checkColumns(t, c.Scale(columns(.1, .2, .3, .4), 2, 3, Nearest), 0, 0, .2, .4)
	checkColumns(t, c.Scale(columns(0, 1), 4, 3, Bilinear), 0, 0, 0, .25, .75, 1)
	checkColumns(t, c.Scale(columns(1, 1, 2, 2), 8, 3, Bicubic), 0, 0,
		1, .9766, .9297, 1.2031, 1.7969, 2.0703, 2.0234, 2)
}

func TestScaleToTheSameSizeIsExact(t *testing.T) {
	img := generate(49, 7, func(x, y int) Pixel { return grey(float64(x*y%11) / 11) })
	for _, filter := range []Filter{Nearest, Bilinear, Bicubic} {
		if got := (Context{}).Scale(img, img.W, img.H, filter); !slices.Equal(got.Pix, img.Pix) {
			t.Errorf("filter %d changed the image", filter)
		}
	}
}

func TestBicubicDoesNotAlias(t *testing.T) {
	stripes := generate(60, 1, func(x, _ int) Pixel { return grey(float64(x % 2)) })
	for _, p := range (Context{}).Scale(stripes, 20, 1, Bicubic).Pix[2:18] {
		if !near(p[0], 0.5, 0.01) {
			t.Fatalf("one-pixel stripes reduce to %v, want 0.5", p[0])
		}
	}
}

func TestSRGB(t *testing.T) {
	if got := Decode(0.5); !near(got, 0.2140, printed) {
		t.Errorf("Decode(0.5) = %v, want 0.2140", got)
	}
	for _, v := range []float64{0, 0.001, 0.2, 1, 40} {
		if got := Decode(Encode(v)); !near(got, v, exact) {
			t.Errorf("%v comes back as %v", v, got)
		}
	}
}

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
