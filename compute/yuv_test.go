package compute_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

func TestKnownYUVColours(t *testing.T) {
	p := copying(t)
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

func TestACopyIsExactInEveryIntegerFormat(t *testing.T) {
	others := []compute.Layout{{Format: compute.RGBA8}, {Format: compute.BGRA8}, {Format: compute.RGB8}, {Format: compute.RGBA16}}
	for _, tuning := range tunings {
		p := load(t, chain("copy"), compute.Options{Tuning: tuning})
		for _, l := range append(others, conform.Videos...) {
			for _, l.Size = range conform.PackedSizes {
				src := noise(l, 1)
				wantSame(t, fmt.Sprint(l), run(t, p, src, l), src, 0)
			}
		}
	}
}

func TestACopyIsExactBesideOtherOutputs(t *testing.T) {
	p := load(t, func(g *compute.Graph) {
		img := g.Input(compute.Color)
		g.Output("sharp", passes.Sharpen{}.Add(g, img))
		g.Output("first", img)
		g.Output("second", img)
	}, compute.Options{})
	for _, l := range append(conform.Videos, compute.Layout{Format: compute.RGB8}, compute.Layout{Format: compute.RGBA16}) {
		l.Size = small.Size
		src := noise(l, 1)
		outputs := runAll(t, p, compute.Frames{compute.Color: src})
		wantSame(t, fmt.Sprint(l), outputs["first"], src, 0)
		wantSame(t, fmt.Sprint(l), outputs["second"], src, 0)
	}
}

func TestChannelOrders(t *testing.T) {
	orders := map[compute.Format][]byte{compute.RGBA8: {1, 2, 3, 255}, compute.BGRA8: {3, 2, 1, 255}, compute.RGB8: {1, 2, 3}}
	p := copying(t)
	for from, in := range orders {
		for to, out := range orders {
			l := compute.Layout{Size: small.Size, Format: to}
			wantSame(t, fmt.Sprint(from, " to ", to), run(t, p, filled(compute.Layout{Size: l.Size, Format: from}, in), l),
				filled(l, out), 0)
		}
	}
}

func TestYUVAgainstItsFormulas(t *testing.T) {
	rgb := compute.Layout{Format: compute.RGBA32F, Transfer: compute.SRGB}
	for _, tuning := range tunings {
		p := load(t, chain("copy"), compute.Options{Tuning: tuning})
		for _, l := range conform.Videos {
			for _, l.Size = range conform.PackedSizes {
				src := conform.Video{Frame: noise(l, 2)}
				want := src.Decode()
				if worst := reference.Steps(conform.Image(run(t, p, src.Frame, rgb)), want, want, 0); worst.Steps > 0.01 {
					t.Errorf("%v kernels, from %v: %v", tuning, l, worst)
				}
				colours := noise(compute.Layout{Size: l.Size, Alpha: compute.Opaque}, 3)
				if worst := (conform.Video{Frame: run(t, p, colours, l)}).ErrorAgainst(conform.Image(colours)); worst > 0.52 {
					t.Errorf("%v kernels, to %v: a sample is off by %.2f", tuning, l, worst)
				}
			}
		}
	}
}

func TestYUVFusesWithItsNeighbours(t *testing.T) {
	l := compute.Layout{Size: image.Pt(19, 19), Format: compute.YUV420}
	src := conform.Video{Frame: noise(l, 4)}
	for text, want := range map[string]*reference.Image{
		"color=0.8":            reference.Context{}.Color(src.Decode(), 0.8, 1, 1),
		"color=0.8,gaussian=1": reference.Context{}.Gaussian(reference.Context{}.Color(src.Decode(), 0.8, 1, 1), 1, 3),
	} {
		for _, tuning := range tunings {
			p := load(t, chain(text), compute.Options{Tuning: tuning})
			if worst := (conform.Video{Frame: run(t, p, src.Frame, l)}).ErrorAgainst(want); worst > 1 {
				t.Errorf("%s, %v kernels: a sample is off by %.2f", text, tuning, worst)
			}
			if steps := len(must(p.Plan(compute.Layouts{compute.Color: l})).Steps); text == "color=0.8" && steps != 1 {
				t.Errorf("%s takes %d dispatches", text, steps)
			}
		}
	}
}
