package conform

import (
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
)

// awkwardSizes are single pixels and lines, primes, and one past a tile.
var awkwardSizes = []image.Point{{1, 1}, {1, 64}, {67, 1}, {2, 3}, {31, 17}, {129, 65}, {9, 577}, {2049, 9}}

// layouts are the formats and alpha modes that every effect is tried in.
var layouts = []compute.Layout{
	{Format: compute.RGBA8, Alpha: compute.Straight},
	{Format: compute.RGBA8, Alpha: compute.DataAlpha},
	{Format: compute.RGBA32F, Alpha: compute.Premultiplied},
}

// effectTrials try the first layout at every size. The other layouts skip sizes with a side that is a power
// of two: lavapipe compiles a kernel again for such a side, which takes longer than all else.
func effectTrials(effect string, o compute.Options, custom comparison) []Trial {
	var trials []Trial
	for n, l := range layouts {
		for i, size := range awkwardSizes {
			if n > 0 && (size.X&(size.X-1) == 0 || size.Y&(size.Y-1) == 0) {
				continue
			}
			l.Size = size
			trials = append(trials, Trial{Effect: effect, Layout: l, Options: o, Seed: uint64(i), custom: custom})
		}
	}
	return trials
}

// Videos are the layouts of samples that packing and unpacking are tried in.
var Videos = []compute.Layout{
	{Format: compute.YUV420},
	{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.Center, FullRange: true, Matrix: compute.BT709}},
	{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.TopLeft, Bits: 10, Matrix: compute.BT2020}},
	{Format: compute.YUV420, YUV: compute.YUV{Fields: compute.TopFirst, Matrix: compute.FCC}},
	{Format: compute.NV12},
	{Format: compute.YUV422, YUV: compute.YUV{Bits: 12, Matrix: compute.SMPTE240M}},
	{Format: compute.YUV444, YUV: compute.YUV{Bits: 16, FullRange: true}},
	{Format: compute.Gray},
}

// PackedSizes end within a block of pixels and on one, and within a pair of rows.
var PackedSizes = []image.Point{{1, 1}, {2, 7}, {19, 19}, {16, 2}, {2057, 3}}

// rgbLayouts are the other ways to hold red, green and blue.
var rgbLayouts = []compute.Layout{
	{Format: compute.RGB8, Alpha: compute.Opaque}, {Format: compute.BGRA8}, {Format: compute.RGBA16}, {Format: compute.RGBA16F},
}

// packingTrials copy a layout, run a per-pixel effect that is fused with its unpacking and packing, and
// run a filter, for which those are separate dispatches.
func packingTrials(l compute.Layout, o compute.Options) []Trial {
	var trials []Trial
	for _, effect := range []string{"copy", "color=0.8", "sharpen"} {
		for i, size := range PackedSizes {
			l.Size = size
			trials = append(trials, Trial{Effect: effect, Layout: l, Options: o, Seed: uint64(i)})
		}
	}
	return trials
}

// A Row is trials that are reported together.
type Row struct {
	Name   string
	Trials []Trial
}

// Sample returns one trial to represent the row: of those in its first alpha mode, the last with the longest short side.
func (r Row) Sample() Trial {
	shortSide := func(t Trial) int { return min(t.Layout.Size.X, t.Layout.Size.Y) }
	sample := r.Trials[0]
	for _, t := range r.Trials {
		if t.Layout.Alpha == sample.Layout.Alpha && shortSide(t) >= shortSide(sample) {
			sample = t
		}
	}
	return sample
}

// Rows returns all the trials. Together, those of the two tunings run every kernel.
func Rows(o compute.Options) []Row {
	var rows []Row
	for _, oracle := range oracles {
		for _, effect := range oracle.rows {
			rows = append(rows, Row{effect, effectTrials(effect, o, nil)})
		}
	}
	rows = append(rows, Row{cameraMotion, effectTrials(cameraMotion, o, compareMotion)})
	for _, l := range slices.Concat(rgbLayouts, Videos) {
		name := "frames of " + l.Format.String()
		if l.YUV != (compute.YUV{}) {
			siting := [...]string{"sited left", "centred", "sited top left"}[l.YUV.Siting]
			name += fmt.Sprintf(", %d bits, %s", max(l.YUV.Bits, 8), siting)
		}
		if l.YUV.Fields != compute.Progressive {
			name += ", interlaced"
		}
		trials := packingTrials(l, o)
		if isYUV(l) {
			trials = slices.Insert(trials, 1, cropTrial(l, o))
		}
		rows = append(rows, Row{name, trials})
	}
	for _, c := range conversions {
		rows = append(rows, c.row(o))
	}
	return rows
}

// A conversion is between SDR, which is ByFormat, and a kind of HDR.
type conversion struct {
	name     string
	from, to compute.Transfer
	want     func(reference.Pixel) reference.Pixel
}

var conversions = []conversion{
	{"PQ to SDR", compute.PQ, compute.ByFormat, reference.PQToSDR},
	{"HLG to SDR", compute.HLG, compute.ByFormat, reference.HLGToSDR},
	{"SDR to PQ", compute.ByFormat, compute.PQ, reference.SDRToPQ},
	{"SDR to HLG", compute.ByFormat, compute.HLG, reference.SDRToHLG},
}

func (c conversion) row(o compute.Options) Row {
	l := compute.Layout{Size: image.Pt(129, 65), Format: compute.RGBA16, Alpha: compute.Opaque, Transfer: c.from}
	return Row{c.name, []Trial{{Effect: "copy", Layout: l, Options: o, custom: c.compare}}}
}

// compare allows SDR one step of 8 bits, and HDR two steps of 10 bits.
func (c conversion) compare(f *fixture) func(compute.Frame) Result {
	want := f.input().Map(c.want).Map(reference.Pixel.Saturate)
	f.outputs[compute.Color] = compute.Frame{Layout: compute.Layout{Format: compute.RGBA16, Transfer: c.to}}
	tolerance := 1.0
	if c.to != compute.ByFormat {
		tolerance = 0.5
	}
	return func(out compute.Frame) Result { return Result{reference.Steps(Image(out), want, want, 0), tolerance} }
}

// cropTrial demands the input's own samples, from a rectangle that is aligned with the chroma of every layout.
func cropTrial(l compute.Layout, o compute.Options) Trial {
	l.Size = image.Pt(19, 19)
	compare := func(f *fixture) func(compute.Frame) Result {
		f.input()
		clear(f.outputs) // the crop sets the size
		return func(out compute.Frame) Result {
			return Result{Worst: reference.Worst{Steps: Video{out}.differenceFrom(Video{f.colors[0]}, image.Pt(6, 4))}}
		}
	}
	return Trial{Effect: "crop=6/4/10/10", Layout: l, Options: o, custom: compare}
}
