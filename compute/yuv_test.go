package compute_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
)

func TestKnownYUVColours(t *testing.T) {
	p := load(t, chain("copy"), compute.Options{})
	for _, c := range []struct {
		yuv     compute.YUV
		height  int
		in, out [3]byte
	}{
		{compute.YUV{Matrix: compute.BT709}, 2, [3]byte{63, 102, 240}, [3]byte{255, 0, 0}},
		{compute.YUV{}, 577, [3]byte{63, 102, 240}, [3]byte{255, 0, 0}},
		{compute.YUV{}, 576, [3]byte{63, 102, 240}, [3]byte{233, 0, 2}},
		{compute.YUV{}, 2, [3]byte{16, 128, 128}, [3]byte{0, 0, 0}},
		{compute.YUV{}, 2, [3]byte{235, 128, 128}, [3]byte{255, 255, 255}},
		{compute.YUV{FullRange: true}, 2, [3]byte{16, 128, 128}, [3]byte{16, 16, 16}},
		{compute.YUV{FullRange: true}, 2, [3]byte{235, 128, 128}, [3]byte{235, 235, 235}},
	} {
		l := compute.Layout{Size: image.Pt(3, c.height), Format: compute.YUV420, YUV: c.yuv}
		got := run(t, p, filled(l, c.in[:1], c.in[1:2], c.in[2:]), compute.Layout{})
		wantSame(t, fmt.Sprint(c), got, filled(compute.Layout{Size: l.Size}, append(c.out[:], 255)), 1)
	}
	if got := (compute.Layout{Size: image.Pt(19, 19), Format: compute.YUV420}).Bytes(); got != 561 {
		t.Errorf("a 19x19 4:2:0 frame has %d bytes", got)
	}
}

var yuvLayouts = []compute.Layout{
	{Format: compute.YUV420},
	{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.Center, FullRange: true, Matrix: compute.BT709}},
	{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.TopLeft, Bits: 10, Matrix: compute.BT2020}},
	{Format: compute.NV12},
	{Format: compute.YUV422, YUV: compute.YUV{Bits: 12}},
	{Format: compute.YUV444, YUV: compute.YUV{Bits: 16, FullRange: true}},
	{Format: compute.Gray},
}

var packedSizes = []image.Point{{1, 1}, {2, 7}, {19, 19}, {16, 2}, {2057, 3}}

func TestACopyIsExactInEveryIntegerFormat(t *testing.T) {
	others := []compute.Layout{{Format: compute.RGBA8}, {Format: compute.BGRA8}, {Format: compute.RGB8}, {Format: compute.RGBA16}}
	for _, tuning := range tunings {
		p := load(t, chain("copy"), compute.Options{Tuning: tuning})
		for _, l := range append(others, yuvLayouts...) {
			for _, l.Size = range packedSizes {
				src := noise(l, 1)
				wantSame(t, fmt.Sprint(l), run(t, p, src, l), src, 0)
			}
		}
	}
}

func TestChannelOrders(t *testing.T) {
	orders := map[compute.Format][]byte{compute.RGBA8: {1, 2, 3, 255}, compute.BGRA8: {3, 2, 1, 255}, compute.RGB8: {1, 2, 3}}
	p := load(t, chain("copy"), compute.Options{})
	for from, in := range orders {
		for to, out := range orders {
			l := compute.Layout{Size: small.Size, Format: to}
			wantSame(t, fmt.Sprint(from, " to ", to), run(t, p, filled(compute.Layout{Size: l.Size, Format: from}, in), l), filled(l, out), 0)
		}
	}
}

// A video is a YUV frame as the standards describe it, in float64.
type video struct{ compute.Frame }

func (v video) halved() (x, y bool) {
	return v.Format != compute.YUV444, v.Format == compute.YUV420 || v.Format == compute.NV12
}

func (v video) sample(channel, x, y int) float64 {
	if v.Format == compute.Gray && channel > 0 {
		return 128
	}
	w, h := v.Size.X, v.Size.Y
	if halfX, halfY := v.halved(); channel > 0 {
		w, h = along(halfX, w), along(halfY, h)
	}
	x, y = min(max(x, 0), w-1), min(max(y, 0), h-1)
	if v.Format == compute.NV12 && channel > 0 {
		x, channel = 2*x+channel-1, 1
	}
	row := v.Planes[channel].Pix[y*v.Planes[channel].Stride:]
	if v.YUV.Bits > 8 {
		return float64(row[2*x]) + 256*float64(row[2*x+1])
	}
	return float64(row[x])
}

func along(halved bool, length int) int {
	if halved {
		return (length + 1) / 2
	}
	return length
}

// levels returns black, the span of luma, the zero of chroma and its span.
func (v video) levels() (black, luma, zero, chroma float64) {
	unit := math.Exp2(float64(max(v.YUV.Bits, 8) - 8))
	if v.YUV.FullRange {
		return 0, 256*unit - 1, 128 * unit, 256*unit - 1
	}
	return 16 * unit, 219 * unit, 128 * unit, 224 * unit
}

func (v video) weights() (red, blue float64) {
	k := map[compute.Matrix][2]float64{compute.BT601: {.299, .114}, compute.BT709: {.2126, .0722}, compute.BT2020: {.2627, .0593}}[v.Matrix()]
	return k[0], k[1]
}

// enlarging gives the chroma samples that pixel p is made of, with their weights.
func enlarging(p int, halved, cosited bool) map[int]float64 {
	at := float64(p)
	if halved && cosited {
		at /= 2
	} else if halved {
		at = (at - 0.5) / 2
	}
	return map[int]float64{int(math.Floor(at)): 1 - at + math.Floor(at), int(math.Floor(at)) + 1: at - math.Floor(at)}
}

// reducing gives the pixels that chroma sample i is made of.
func reducing(i int, halved, cosited bool) map[int]float64 {
	switch {
	case !halved:
		return map[int]float64{i: 1}
	case cosited:
		return map[int]float64{2*i - 1: .25, 2 * i: .5, 2*i + 1: .25}
	}
	return map[int]float64{2 * i: .5, 2*i + 1: .5}
}

func (v video) filter(taps func(int, bool, bool) map[int]float64, x, y int, at func(x, y int) float64) (sum float64) {
	halfX, halfY := v.halved()
	for i, across := range taps(x, halfX, v.YUV.Siting != compute.Center) {
		for j, down := range taps(y, halfY, v.YUV.Siting == compute.TopLeft) {
			sum += across * down * at(i, j)
		}
	}
	return sum
}

func (v video) decode() *reference.Image {
	img := reference.New(v.Size.X, v.Size.Y)
	black, lumaSpan, zero, chromaSpan := v.levels()
	kr, kb := v.weights()
	for i := range img.Pix {
		chroma := func(c int) float64 {
			return (v.filter(enlarging, i%img.W, i/img.W, func(x, y int) float64 { return v.sample(c, x, y) }) - zero) / chromaSpan
		}
		luma := (v.sample(0, i%img.W, i/img.W) - black) / lumaSpan
		r, b := luma+2*(1-kr)*chroma(2), luma+2*(1-kb)*chroma(1)
		img.Pix[i] = reference.Pixel{max(r, 0), max((luma-kr*r-kb*b)/(1-kr-kb), 0), max(b, 0), 1}
	}
	return img
}

// errorAgainst is the largest error of the samples as an encoding of img.
func (v video) errorAgainst(img *reference.Image) (worst float64) {
	black, lumaSpan, zero, chromaSpan := v.levels()
	kr, kb := v.weights()
	luma := func(x, y int) float64 { p := img.At(x, y); return kr*p[0] + (1-kr-kb)*p[1] + kb*p[2] }
	halfX, halfY := v.halved()
	for i := range img.Pix {
		x, y := i%img.W, i/img.W
		worst = max(worst, math.Abs(v.sample(0, x, y)-black-lumaSpan*luma(x, y)))
		if v.Format == compute.Gray || x >= along(halfX, img.W) || y >= along(halfY, img.H) {
			continue
		}
		for c, k := range map[int]float64{1: kb, 2: kr} {
			want := v.filter(reducing, x, y, func(x, y int) float64 { return (img.At(x, y)[4-2*c] - luma(x, y)) / (2 * (1 - k)) })
			worst = max(worst, math.Abs(v.sample(c, x, y)-min(zero+chromaSpan*want, 2*zero-1)))
		}
	}
	return worst
}

func TestYUVAgainstItsFormulas(t *testing.T) {
	rgb := compute.Layout{Format: compute.RGBA32F, Transfer: compute.SRGB}
	for _, tuning := range tunings {
		p := load(t, chain("copy"), compute.Options{Tuning: tuning})
		for _, l := range yuvLayouts {
			for _, l.Size = range packedSizes {
				src := video{noise(l, 2)}
				want := src.decode()
				if worst := reference.Steps(conform.Image(run(t, p, src.Frame, rgb)), want, want, 0); worst.Steps > 0.01 {
					t.Errorf("%v kernels, from %v: %v", tuning, l, worst)
				}
				colours := noise(compute.Layout{Size: l.Size, Alpha: compute.Opaque}, 3)
				if worst := (video{run(t, p, colours, l)}).errorAgainst(conform.Image(colours)); worst > 0.52 {
					t.Errorf("%v kernels, to %v: a sample is off by %.2f", tuning, l, worst)
				}
			}
		}
	}
}

func TestYUVFusesWithItsNeighbours(t *testing.T) {
	l := compute.Layout{Size: image.Pt(19, 19), Format: compute.YUV420}
	src := video{noise(l, 4)}
	limit := func(p reference.Pixel) reference.Pixel {
		return reference.Pixel{min(p[0], 1), min(p[1], 1), min(p[2], 1), 1}
	}
	for text, want := range map[string]*reference.Image{
		"color=0.8":  reference.Context{}.Color(src.decode(), 0.8, 1, 1),
		"gaussian=1": reference.Context{}.Gaussian(src.decode(), 1, 3),
	} {
		for _, tuning := range tunings {
			p := load(t, chain(text), compute.Options{Tuning: tuning})
			if worst := (video{run(t, p, src.Frame, l)}).errorAgainst(want.Map(limit)); worst > 1 {
				t.Errorf("%s, %v kernels: a sample is off by %.2f", text, tuning, worst)
			}
			if steps := len(must(p.Plan(compute.Layouts{compute.Color: l})).Steps); text == "color=0.8" && steps != 1 {
				t.Errorf("%s takes %d dispatches", text, steps)
			}
		}
	}
}
