package compute_test

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

// scene returns a frame of a 4,000-nit film that is grey, with a top row of 100 nits and a bottom row of highlight.
func scene(grey, highlight float64, auto bool) compute.Frame {
	f := compute.NewFrame(compute.Layout{
		Size: image.Pt(16, 65), Format: compute.RGBA16, Alpha: compute.Opaque, Transfer: compute.PQ,
		Nits: compute.Nits{Peak: 4000, Auto: auto},
	})
	for at := 0; at < len(f.Planes[0].Pix); at += 2 {
		nits, found := map[int]float64{0: 100, 64: highlight}[at/f.Planes[0].Stride]
		if !found {
			nits = grey
		}
		y := math.Pow(nits/10000, 0.1593017578125)
		signal := math.Pow((0.8359375+18.8515625*y)/(1+18.6875*y), 78.84375)
		binary.LittleEndian.PutUint16(f.Planes[0].Pix[at:], uint16(math.Round(65535*signal)))
	}
	return f
}

func TestTheToneCurveFollowsEachScenesPeak(t *testing.T) {
	p := load(t, chain("copy"), compute.Options{})
	white := func(f compute.Frame) int { return int(run(t, p, f, compute.Layout{}).Planes[0].Pix[0]) }
	fixed := white(scene(20, 100, false))
	dim := white(scene(20, 100, true))
	if t.Logf("100 nits are %d, and by the metadata %d", dim, fixed); dim < 170 || fixed > 155 {
		t.Errorf("100 nits are %d in a dim scene, and %d by the metadata; want 170 or more, and about 150", dim, fixed)
	}
	if got := white(scene(300, 9000, true)); got != fixed {
		t.Errorf("after a cut to a peak above the metadata's, 100 nits are %d, want %d", got, fixed)
	}
	if got := white(scene(20, 100, true)); got != dim {
		t.Errorf("after a cut back, 100 nits are %d, want %d", got, dim)
	}

	// A lamp comes on, and then flickers.
	last := dim
	for frame := range 3 * compute.PeakFrames {
		now := white(scene(20, 600+400*float64(frame%2), true))
		if settled := frame > compute.PeakFrames; now > last+1 || last-now > 6 || settled && last-now > 1 {
			t.Fatalf("in frame %d, 100 nits go from %d to %d", frame, last, now)
		}
		last = now
	}
	if last >= dim-5 || last <= fixed {
		t.Errorf("beside the lamp, 100 nits are %d, want between %d and %d", last, fixed, dim)
	}
}
