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
	{Format: compute.P010, YUV: compute.YUV{Bits: 10}},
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
	rows = append(rows, Row{cameraMotion, effectTrials(cameraMotion, o, compareMotion)},
		Row{occlusionAlone, effectTrials(occlusionAlone, o, compareOcclusion)},
		Row{dofAfterTAA, effectTrials(dofAfterTAA, o, compareSteadiedDOF)})
	for _, l := range slices.Concat(rgbLayouts, Videos) {
		name := "frames of " + l.Format.String()
		if l.YUV != (compute.YUV{}) {
			siting := [...]string{"sited left", "centred", "sited top left"}[l.YUV.Siting]
			name += fmt.Sprintf(", %d bits, %s", max(l.YUV.Bits, 8), siting)
		}
		if l.YUV.Fields != compute.Progressive {
			name += ", interlaced"
		}
		rows = append(rows, Row{name, packingTrials(l, o)})
	}
	rows = append(rows, planeRows(o)...)
	for _, c := range conversions {
		rows = append(rows, c.row(o))
	}
	return append(rows, measuredPeakRow(o))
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

// measuredPeakRow converts a picture of about 600 nits, which is said to have up to 4,000.
func measuredPeakRow(o compute.Options) Row {
	c := conversion{name: "PQ to SDR, by its measured peak", from: compute.PQ}
	row := c.row(o)
	row.Trials[0].Layout.Nits = compute.Nits{Peak: 4000, Auto: true}
	row.Trials[0].custom = func(f *fixture) func(compute.Frame) Result {
		f.Picture = Noise(f.Layout, f.random).Map(func(p reference.Pixel) reference.Pixel {
			return reference.Pixel{0.66 * p[0], 0.66 * p[1], 0.66 * p[2], p[3]}
		})
		c.want = reference.PQToSDRByPeakOf(f.Picture)
		return c.compare(f)
	}
	return row
}

// planeEffects give a row's chain for a size. There is a row for each kernel, and each way to load and store a plane.
var planeEffects = []struct {
	name  string
	chain func(w, h int) string
}{
	{"gaussian=4", nil}, {"boxblur=3", nil}, {"gaussian=21", nil}, {"gaussian=40:radius=50", nil}, {"boxblur=40", nil},
	{"flip", nil}, {"flip=vertical", nil}, {"rotate=90", nil}, {"motionblur=0.7", nil},
	{"deinterlace=tff", nil}, {"deinterlace=bff", nil},
	{"blend=at=3/1:opacity=0.8", nil}, {"color=0.8,within=rect=1/2/9/6:feather=0.1", nil}, {"flip,flip,boxblur=3,within", nil},
	{"an even crop", func(w, h int) string { return fmt.Sprintf("crop=%d/%d/%d/%d", w/8*2, h/8*4, (w+1)/2, (h+1)/2) }},
	{"an odd crop", func(w, h int) string {
		return fmt.Sprintf("crop=%d/%d/%d/%d", min(w/2, 3), min(h/2, 1), (w+1)/2, (h+1)/2)
	}},
	{"pad", func(w, h int) string { return fmt.Sprintf("pad=%d:height=%d:color=gold", w+4+w%2*2, h+8-h%2*2) }},
	{"a Lanczos reduction", func(w, h int) string { return scaling(2*w/3+1, 2*h/3+1, "lanczos") }},
	{"a bicubic enlargement", func(w, h int) string { return scaling(3*w/2+1, 3*h/2+1, "bicubic") }},
	{"a bilinear resize", func(w, h int) string { return scaling(2*w/3+1, 3*h/2+1, "bilinear") }},
	{"a great reduction", func(w, h int) string { return scaling(w/9+1, h/9+1, "bicubic") + ":fit=cover" }},
}

func scaling(w, h int, filter string) string {
	return fmt.Sprintf("scale=%d:height=%d:filter=%s", w, h, filter)
}

// planeSizes end within a quad and within a pair of rows, and are past a group's tile on each axis.
var planeSizes = []image.Point{{1, 1}, {19, 19}, {530, 22}, {10, 556}}

// planeRows try each effect on NV12, and on two more of the layouts in turn.
func planeRows(o compute.Options) (rows []Row) {
	others := slices.DeleteFunc(slices.Clone(Videos), func(l compute.Layout) bool { return l.Format == compute.NV12 })
	for n, effect := range planeEffects {
		row := Row{Name: "planes: " + effect.name}
		for _, l := range []compute.Layout{{Format: compute.NV12}, others[n%len(others)], others[(n+3)%len(others)]} {
			for i, size := range planeSizes {
				l.Size = size
				t := Trial{Effect: effect.name, Layout: l, Options: o, Seed: uint64(i), OnPlanes: true}
				if effect.chain != nil {
					t.Effect = effect.chain(size.X, size.Y)
				}
				row.Trials = append(row.Trials, t)
			}
		}
		rows = append(rows, row)
	}
	return rows
}
