package conform

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// runVideo is [Trial.Run] from random samples to samples of the same layout. Work on single
// pixels may be off by little more than rounding to those, whatever their bits.
func (t Trial) runVideo(ctx context.Context, program *compute.Program, effect passes.Effect, random *rand.Rand) (Result, error) {
	src, dst := Video{Samples(t.Layout, random)}, compute.Frames{compute.Color: {Layout: t.Layout}}
	if err := program.Run(ctx, dst, compute.Frames{compute.Color: src.Frame}); err != nil {
		return Result{}, err
	}
	got := Video{dst[compute.Color]}
	if _, copies := effect.(*passes.Copy); copies {
		return Result{Worst: reference.Worst{Steps: got.differenceFrom(src)}}, nil
	}
	e, err := expect(effect, reference.Context{}, inputs{frames: []*reference.Image{src.Decode()}})
	if err != nil {
		return Result{}, err
	}
	off := got.ErrorAgainst(e.want)
	if e.reach > 0 {
		off /= math.Exp2(float64(max(t.Layout.YUV.Bits, 8) - 8))
	}
	return Result{reference.Worst{Steps: off}, e.tolerance}, nil
}

// Samples returns a frame of random integer samples.
func Samples(l compute.Layout, random *rand.Rand) compute.Frame {
	f := compute.NewFrame(l)
	for _, plane := range f.Planes {
		for i := range plane.Pix {
			plane.Pix[i] = byte(random.Uint32())
			if l.YUV.Bits > 8 && i%2 == 1 {
				plane.Pix[i] >>= 16 - l.YUV.Bits
			}
		}
	}
	return f
}

// A Video is a YUV frame as the standards describe it, in float64.
type Video struct{ compute.Frame }

func (v Video) halved() (x, y bool) {
	return v.Format != compute.YUV444, v.Format == compute.YUV420 || v.Format == compute.NV12
}

func (v Video) sample(channel, x, y int) float64 {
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
func (v Video) levels() (black, luma, zero, chroma float64) {
	unit := math.Exp2(float64(max(v.YUV.Bits, 8) - 8))
	if v.YUV.FullRange {
		return 0, 256*unit - 1, 128 * unit, 256*unit - 1
	}
	return 16 * unit, 219 * unit, 128 * unit, 224 * unit
}

func (v Video) weights() (red, blue float64) {
	k := map[compute.Matrix][2]float64{
		compute.BT601: {.299, .114}, compute.BT709: {.2126, .0722}, compute.BT2020: {.2627, .0593}, compute.FCC: {.3, .11}, compute.SMPTE240M: {.212, .087},
	}[v.Matrix()]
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

// enlargingField is enlarging down an interlaced picture. In rows of its own field, a chroma
// sample lies a quarter past the even ones in the top field, and three quarters in the bottom.
func enlargingField(y, height int) map[int]float64 {
	field, rows, taps := y%2, (height+1)/2, map[int]float64{}
	at := (float64(y/2) - 0.25 - 0.5*float64(field)) / 2
	for _, k := range []float64{math.Floor(at), math.Floor(at) + 1} {
		taps[2*max(min(int(k), (rows-1-field)/2), 0)+field] += 1 - math.Abs(at-k)
	}
	return taps
}

// reducingField is reducing down an interlaced picture.
func reducingField(i, height int) map[int]float64 {
	field := i % 2
	first, past := 4*(i/2)+field, 0.25+0.5*float64(field)
	if first+2 >= height {
		return map[int]float64{first: 1}
	}
	return map[int]float64{first: 1 - past, first + 2: past}
}

func (v Video) filter(taps func(int, bool, bool) map[int]float64, fieldTaps func(y, height int) map[int]float64, x, y int, at func(x, y int) float64) (sum float64) {
	halfX, halfY := v.halved()
	rows := taps(y, halfY, v.YUV.Siting == compute.TopLeft)
	if halfY && v.YUV.Fields != compute.Progressive {
		rows = fieldTaps(y, v.Size.Y)
	}
	for i, across := range taps(x, halfX, v.YUV.Siting != compute.Center) {
		for j, down := range rows {
			sum += across * down * at(i, j)
		}
	}
	return sum
}

// Decode returns the frame's colours.
func (v Video) Decode() *reference.Image {
	img := reference.New(v.Size.X, v.Size.Y)
	black, lumaSpan, zero, chromaSpan := v.levels()
	kr, kb := v.weights()
	for i := range img.Pix {
		chroma := func(c int) float64 {
			return (v.filter(enlarging, enlargingField, i%img.W, i/img.W, func(x, y int) float64 { return v.sample(c, x, y) }) - zero) / chromaSpan
		}
		luma := (v.sample(0, i%img.W, i/img.W) - black) / lumaSpan
		r, b := luma+2*(1-kr)*chroma(2), luma+2*(1-kb)*chroma(1)
		img.Pix[i] = reference.Pixel{max(r, 0), max((luma-kr*r-kb*b)/(1-kr-kb), 0), max(b, 0), 1}
	}
	return img
}

// ErrorAgainst is the largest error of the samples as an encoding of img, in their own units.
func (v Video) ErrorAgainst(img *reference.Image) (worst float64) {
	img = img.Map(belowWhite)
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
			want := v.filter(reducing, reducingField, x, y, func(x, y int) float64 { return (img.At(x, y)[4-2*c] - luma(x, y)) / (2 * (1 - k)) })
			worst = max(worst, math.Abs(v.sample(c, x, y)-min(zero+chromaSpan*want, 2*zero-1)))
		}
	}
	return worst
}

func (v Video) differenceFrom(other Video) (largest float64) {
	for i := range 3 * v.Size.X * v.Size.Y {
		channel, x, y := i%3, i/3%v.Size.X, i/3/v.Size.X
		largest = max(largest, math.Abs(v.sample(channel, x, y)-other.sample(channel, x, y)))
	}
	return largest
}
