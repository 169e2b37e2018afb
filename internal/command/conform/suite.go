package conform

import (
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Effects has a row for every effect that has a reference, and for every kernel that
// it may choose.
var Effects = []string{
	"copy",
	"color=brightness=1.2:saturation=0.5:contrast=1.1",
	"edge",
	"edge=only=0.6:color=#20304080:background=gold:operator=roberts",
	"gaussian=1",
	"gaussian=4",
	"gaussian=9.5",
	"gaussian=16",
	"gaussian=40:radius=50",
	"boxblur=3",
	"boxblur=20",
	"spreadblur",
	"spreadblur=iterations=4:spread=5:downsample=1",
	"pyramidblur=1.5",
	"bloom=threshold=0.3",
	"motionblur=0.7",
	"sss=strength=300:correction=2",
	"scale=width=37:height=71",
	"scale=width=45:filter=bilinear",
	"scale=height=29:filter=nearest",
	"scale=width=53:height=40:filter=lanczos",
	"flip",
	"rotate=90",
	"rotate=1.5:color=#20304080",
	"pad=2060:color=gold",
	"denoise=40",
	"deband=1",
	"tonemap=aces:exposure=1",
	"tonemap=agx",
	"tonemap=neutral",
	"tonemap=reinhard:exposure=-1",
	"tonemap=blender",
	"tonemap=bt2390:exposure=0.5",
	"whitebalance=3800:tint=0.2",
	"cdl=slope=1.1/1/0.9:offset=0.02/0/-0.02:power=1/1.2/0.8:saturation=0.8",
	"curves=0/0.05/0.25/0.15/0.75/0.85/1/1:red=0.1/0/0.4/0.6/0.6/0.5/0.9/1:blue=0/0.1/1/0.9",
	"hue=75",
	"hdrbloom=0.4:intensity=1",
	"skin=0.1",
	"sharpen=0.5",
	"vignette=0.8:color=navy",
	"aberration=0.05",
	"blend=multiply:opacity=0.7",
	"fxaa",
	"dof=0.7:aperture=0.05",
	"ao=0.4:intensity=1.5:only=0.3",
	"fog=2:start=0.6:opacity=0.9",
	"taa=0.3",
	"vectorblur=3.7",
	"autoexposure=rise=0.05:fall=0.02",
	cameraBlur,
	cameraMotion,
}

// Sizes are awkward ones: single pixels and lines, primes, and one past a tile.
var Sizes = []image.Point{{1, 1}, {1, 64}, {67, 1}, {2, 3}, {31, 17}, {129, 65}, {9, 577}, {2049, 9}}

// Forms are the formats and alpha modes that every effect is tried in.
var Forms = []compute.Layout{
	{Format: compute.RGBA8, Alpha: compute.Straight},
	{Format: compute.RGBA8, Alpha: compute.DataAlpha},
	{Format: compute.RGBA32F, Alpha: compute.Premultiplied},
}

// effectTrials are those of one effect: the first form at every
// size, and the others at those with no side that is a power of two. Lavapipe
// compiles a kernel anew for such a side, which takes longer than all else.
func effectTrials(effect string, o compute.Options) []Trial {
	var trials []Trial
	for form, l := range Forms {
		for i, size := range Sizes {
			if form > 0 && (size.X&(size.X-1) == 0 || size.Y&(size.Y-1) == 0) {
				continue
			}
			l.Size = size
			trials = append(trials, Trial{Effect: effect, Layout: l, Options: o, Seed: uint64(i)})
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

// rgbForms are the other ways to hold red, green and blue.
var rgbForms = []compute.Layout{{Format: compute.RGB8, Alpha: compute.Opaque}, {Format: compute.BGRA8}, {Format: compute.RGBA16}, {Format: compute.RGBA16F}}

// packingTrials copy a layout, map it in the same dispatch that unpacks and packs it, and
// filter it, which takes dispatches for those.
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

// Sample returns one trial that stands for the row: the last of its form with the most pixels on its shorter side.
func (r Row) Sample() Trial {
	sample := r.Trials[0]
	for _, t := range r.Trials {
		if size, best := t.Layout.Size, sample.Layout.Size; t.Layout.Alpha == sample.Layout.Alpha && min(size.X, size.Y) >= min(best.X, best.Y) {
			sample = t
		}
	}
	return sample
}

// Rows returns all the trials. Between them, those of the two tunings run every kernel.
func Rows(o compute.Options) []Row {
	var rows []Row
	for _, effect := range Effects {
		rows = append(rows, Row{effect, effectTrials(effect, o)})
	}
	for _, l := range slices.Concat(rgbForms, Videos) {
		name := "frames of " + l.Format.String()
		if l.YUV != (compute.YUV{}) {
			name += fmt.Sprintf(", %d bits, %s", max(l.YUV.Bits, 8), [...]string{"sited left", "centred", "sited top left"}[l.YUV.Siting])
		}
		if l.YUV.Fields != compute.Progressive {
			name += ", interlaced"
		}
		trials := packingTrials(l, o)
		if pixel.Describe(l.Format).YUV {
			trials = slices.Insert(trials, 1, windowTrial(l, o))
		}
		rows = append(rows, Row{name, trials})
	}
	return append(rows, conversionRows(o)...)
}
