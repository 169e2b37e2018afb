package conform

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
)

// compareVideo demands that a copy be exact. A per-pixel effect's error is counted in the samples' own
// units, whatever their bit depth, and a filter's in steps of 8 bits.
func compareVideo(got, src Video, e expectation, copies bool) Result {
	if copies {
		return Result{Worst: got.errorOf(src.planes())}
	}
	off := got.ErrorAgainst(e.want)
	if e.reach > 0 {
		off /= got.unit()
	}
	return Result{reference.Worst{Steps: off}, e.tolerance}
}

// Samples returns a frame of random integer samples.
func Samples(l compute.Layout, random *rand.Rand) compute.Frame {
	f := compute.NewFrame(l)
	for _, plane := range f.Planes {
		for i := range plane.Pix {
			plane.Pix[i] = byte(random.Uint32())
			switch unused := 16 - l.YUV.Bits; {
			case l.Format == compute.P010 && i%2 == 0:
				plane.Pix[i] <<= unused
			case l.Format != compute.P010 && l.YUV.Bits > 8 && i%2 == 1:
				plane.Pix[i] >>= unused
			}
		}
	}
	return f
}

// A Video is a YUV frame as the standards describe it, in float64.
type Video struct{ compute.Frame }

func (v Video) halved() (x, y bool) {
	return v.Format != compute.YUV444, v.Format == compute.YUV420 || v.interleaved()
}

func (v Video) interleaved() bool { return v.Format == compute.NV12 || v.Format == compute.P010 }

func (v Video) sample(channel, x, y int) float64 {
	if v.Format == compute.Gray && channel > 0 {
		return 128 * v.unit()
	}
	w, h := v.Size.X, v.Size.Y
	if channel > 0 {
		halfX, halfY := v.halved()
		w, h = along(halfX, w), along(halfY, h)
	}
	x, y = min(max(x, 0), w-1), min(max(y, 0), h-1)
	if v.interleaved() && channel > 0 {
		x, channel = 2*x+channel-1, 1
	}
	row := v.Planes[channel].Pix[y*v.Planes[channel].Stride:]
	if v.YUV.Bits <= 8 {
		return float64(row[x])
	}
	word := float64(row[2*x]) + 256*float64(row[2*x+1])
	if v.Format == compute.P010 {
		return word * v.unit() / 256 // so that padding which is not zero is an error
	}
	return word
}

func along(halved bool, length int) int {
	if halved {
		return (length + 1) / 2
	}
	return length
}

// unit is one step of 8 bits.
func (v Video) unit() float64 { return math.Exp2(float64(max(v.YUV.Bits, 8) - 8)) }

// levels returns black, the span of luma, the zero of chroma and its span.
func (v Video) levels() (black, luma, zero, chroma float64) {
	unit := v.unit()
	if v.YUV.FullRange {
		return 0, 256*unit - 1, 128 * unit, 256*unit - 1
	}
	return 16 * unit, 219 * unit, 128 * unit, 224 * unit
}

func (v Video) weights() (red, blue float64) {
	k := map[compute.Matrix][2]float64{
		compute.BT601: {.299, .114}, compute.BT709: {.2126, .0722}, compute.BT2020: {.2627, .0593},
		compute.FCC: {.3, .11}, compute.SMPTE240M: {.212, .087},
	}[v.Matrix()]
	return k[0], k[1]
}

// taps holds weights by position along an axis.
type taps map[int]float64

// upsampling gives the chroma samples that pixel p is made of, with their weights.
func upsampling(p int, halved, cosited bool) taps {
	at := float64(p)
	if halved && cosited {
		at /= 2
	} else if halved {
		at = (at - 0.5) / 2
	}
	return taps{int(math.Floor(at)): 1 - at + math.Floor(at), int(math.Floor(at)) + 1: at - math.Floor(at)}
}

// downsampling gives the pixels that chroma sample i is made of.
func downsampling(i int, halved, cosited bool) taps {
	switch {
	case !halved:
		return taps{i: 1}
	case cosited:
		return taps{2*i - 1: .25, 2 * i: .5, 2*i + 1: .25}
	}
	return taps{2 * i: .5, 2*i + 1: .5}
}

// upsamplingField is upsampling vertically in an interlaced picture. In rows of its own field, a chroma
// sample lies a quarter past the even ones in the top field, and three quarters in the bottom.
func upsamplingField(y, height int) taps {
	field, rows, weights := y%2, (height+1)/2, taps{}
	at := (float64(y/2) - 0.25 - 0.5*float64(field)) / 2
	for _, k := range []float64{math.Floor(at), math.Floor(at) + 1} {
		weights[2*max(min(int(k), (rows-1-field)/2), 0)+field] += 1 - math.Abs(at-k)
	}
	return weights
}

// downsamplingField is downsampling vertically in an interlaced picture.
func downsamplingField(i, height int) taps {
	field := i % 2
	first, past := 4*(i/2)+field, 0.25+0.5*float64(field)
	if first+2 >= height {
		return taps{first: 1}
	}
	return taps{first: 1 - past, first + 2: past}
}

func (v Video) filter(frameTaps func(int, bool, bool) taps, fieldTaps func(y, height int) taps,
	x, y int, at func(x, y int) float64,
) (sum float64) {
	halfX, halfY := v.halved()
	rows := frameTaps(y, halfY, v.YUV.Siting == compute.TopLeft)
	if halfY && v.YUV.Fields != compute.Progressive {
		rows = fieldTaps(y, v.Size.Y)
	}
	for i, across := range frameTaps(x, halfX, v.YUV.Siting != compute.Center) {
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
			plane := func(x, y int) float64 { return v.sample(c, x, y) }
			return (v.filter(upsampling, upsamplingField, i%img.W, i/img.W, plane) - zero) / chromaSpan
		}
		luma := (v.sample(0, i%img.W, i/img.W) - black) / lumaSpan
		r, b := luma+2*(1-kr)*chroma(2), luma+2*(1-kb)*chroma(1)
		img.Pix[i] = reference.Pixel{max(r, 0), max((luma-kr*r-kb*b)/(1-kr-kb), 0), max(b, 0), 1}
	}
	return img
}

// plane returns a channel with no samples.
func (v Video) plane(channel int) reference.Plane {
	p := reference.Plane{Step: image.Pt(1, 1), Site: [2]float64{0.5, 0.5}, Interlaced: v.YUV.Fields != compute.Progressive}
	halfX, halfY := v.halved()
	if channel > 0 && halfX {
		p.Step.X = 2
		p.Site[0] = map[bool]float64{false: 0.5, true: 1}[v.YUV.Siting == compute.Center]
	}
	if channel > 0 && halfY {
		p.Step.Y = 2
		p.Site[1] = map[bool]float64{false: 0.5, true: 1}[v.YUV.Siting != compute.TopLeft || p.Interlaced]
	}
	p.Image = reference.New(along(p.Step.X == 2, v.Size.X), along(p.Step.Y == 2, v.Size.Y))
	return p
}

// eachPlane returns luma, and any chroma, with the samples that a function gives.
func (v Video) eachPlane(sample func(channel, x, y int) float64) (planes []reference.Plane) {
	for channel := range 3 {
		p := v.plane(channel)
		for i := range p.Pix {
			p.Pix[i][0] = sample(channel, i%p.W, i/p.W)
		}
		if channel == 0 || v.Format != compute.Gray {
			planes = append(planes, p)
		}
	}
	return planes
}

func (v Video) planes() []reference.Plane { return v.eachPlane(v.sample) }

// codesOf returns the samples of a premultiplied colour.
func (v Video) codesOf(p reference.Pixel) reference.Pixel {
	black, lumaSpan, zero, chromaSpan := v.levels()
	kr, kb := v.weights()
	luma := kr*p[0] + (1-kr-kb)*p[1] + kb*p[2]
	blue, red := (p[2]-luma)/(2*(1-kb)), (p[0]-luma)/(2*(1-kr))
	return reference.Pixel{black*p[3] + lumaSpan*luma, zero*p[3] + chromaSpan*blue, zero*p[3] + chromaSpan*red}
}

// reduced returns one sample of a channel, from a function of the pixels.
func (v Video) reduced(channel, x, y int, at func(x, y int) float64) float64 {
	if channel == 0 {
		return at(x, y)
	}
	return v.filter(downsampling, downsamplingField, x, y, at)
}

// subsample brings the first channel of an image to a plane's size.
func (v Video) subsample(channel int, img *reference.Image) *reference.Image {
	return v.eachPlane(func(channel, x, y int) float64 {
		return v.reduced(channel, x, y, func(x, y int) float64 { return img.At(x, y)[0] })
	})[channel].Image
}

// encode returns the planes of a premultiplied picture.
func (v Video) encode(img *reference.Image) []reference.Plane {
	codes := img.Map(v.codesOf)
	return v.eachPlane(func(channel, x, y int) float64 {
		return v.reduced(channel, x, y, func(x, y int) float64 { return codes.At(x, y)[channel] })
	})
}

// ErrorAgainst is the largest error of the samples as an encoding of an opaque picture, in their own units.
func (v Video) ErrorAgainst(img *reference.Image) float64 {
	opaque := img.Map(func(p reference.Pixel) reference.Pixel { return reference.Pixel{p[0], p[1], p[2], 1}.Saturate() })
	return v.errorOf(v.encode(opaque)).Steps
}

// errorOf finds the sample that is farthest from some planes, which are first clipped to the codes that there are.
func (v Video) errorOf(want []reference.Plane) (worst reference.Worst) {
	for channel, p := range want {
		for i, wanted := range p.Pix {
			x, y := i%p.W, i/p.W
			got, code := v.sample(channel, x, y), min(max(wanted[0], 0), 256*v.unit()-1)
			if off := math.Abs(got - code); !(off <= worst.Steps) {
				worst = reference.Worst{Steps: off, X: x, Y: y, Channel: channel, Got: got, Want: code}
			}
		}
	}
	return worst
}
