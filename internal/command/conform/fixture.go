package conform

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// A fixture makes a trial's inputs as its oracle asks for them. The device is then given the same.
type fixture struct {
	Trial
	reference.Context
	random  *rand.Rand
	special []float64 // values that a driver may assume never occur, and that float pictures are given

	colors    []compute.Frame // one for each frame
	auxiliary compute.Frames
	outputs   compute.Frames // empty, unless a layout is asked for

	original *reference.Image // the last frame's input, in the working space
	previous *reference.Image // the result of the effect before this one in the chain, if any
}

func newFixture(t Trial) *fixture {
	f := &fixture{Trial: t, random: rand.New(rand.NewPCG(t.Seed, 1)), auxiliary: compute.Frames{}, outputs: compute.Frames{}}
	f.special = []float64{math.NaN(), math.Inf(-1), -1}
	f.Alpha = map[compute.Alpha]reference.Alpha{
		compute.Premultiplied: reference.Premultiplied, compute.DataAlpha: reference.Data,
	}[t.Layout.Alpha]
	f.FloatBits = map[compute.Format]int{compute.RGBA16F: 16, compute.RGBA32F: 32}[t.Layout.Format]
	if t.Options.Linear || isFloat(t.Layout) {
		f.Working = reference.Linear
	}
	if isYUV(t.Layout) {
		l := t.Layout
		l.YUV.Matrix = l.Matrix() // whatever the new height
		f.outputs[compute.Color] = compute.Frame{Layout: l}
	}
	return f
}

func (f *fixture) height() float64 { return float64(f.Layout.Size.Y) }

// stored is the space of the frames' own values.
func (f *fixture) stored() reference.Space {
	if isFloat(f.Layout) {
		return reference.Linear
	}
	return reference.Encoded
}

// outputStep is 0 for floats.
func (f *fixture) outputStep() float64 {
	if isFloat(f.Layout) {
		return 0
	}
	return 1 / (math.Exp2(float64(8*codecs[f.Layout.Format].bytes)) - 1)
}

// input returns the effect's picture, in the working space. For a chain's first effect, each call adds a frame.
func (f *fixture) input() *reference.Image {
	if f.previous != nil {
		return f.previous
	}
	if isYUV(f.Layout) {
		f.colors = append(f.colors, Samples(f.Layout, f.random))
		return Video{f.colors[len(f.colors)-1]}.Decode()
	}
	picture := f.Picture
	if picture == nil {
		picture = Noise(f.Layout, f.random)
		for i := 0; isFloat(f.Layout) && i < len(picture.Pix)/64; i++ {
			picture.Pix[f.random.IntN(len(picture.Pix))][f.random.IntN(3)] = f.special[i%len(f.special)]
		}
	}
	frame := Frame(picture, f.Layout)
	f.colors, f.original = append(f.colors, frame), f.Convert(Image(frame), f.stored(), f.Working)
	return f.original
}

// lastFrame ends a sequence. Three frames read and write a history in both of its images.
const lastFrame = 2

func (f *fixture) sequence() []*reference.Image {
	return []*reference.Image{f.input(), f.input(), f.input()}
}

func (f *fixture) overlay(name string) *reference.Image {
	f.auxiliary[name] = Frame(Noise(f.Layout, f.random), f.Layout)
	return f.Convert(Image(f.auxiliary[name]), f.stored(), f.Working)
}

// Noise returns random pixels that suit a layout. Some rectangles are flat, since
// noise alone blurs to a grey that hides errors, and float layouts get highlights.
func Noise(l compute.Layout, random *rand.Rand) *reference.Image {
	draw := func() (p reference.Pixel) {
		gain := 1.0
		if isFloat(l) && random.IntN(40) == 0 {
			gain = 50
		}
		for c := range p {
			p[c] = min(max(1.2*random.Float64()-0.1, 0), 1)
		}
		switch l.Alpha {
		case compute.Opaque:
			p[3] = 1
		case compute.Premultiplied:
			if random.IntN(8) > 0 { // the rest are emissive
				gain *= p[3]
			}
		}
		return reference.Pixel{gain * p[0], gain * p[1], gain * p[2], p[3]}
	}
	img := reference.New(l.Size.X, l.Size.Y)
	for i := range img.Pix {
		img.Pix[i] = draw()
	}
	for range 3 {
		at, flat := image.Pt(random.IntN(img.W), random.IntN(img.H)), draw()
		for y := at.Y; y < min(at.Y+img.H/2, img.H); y++ {
			for x := at.X; x < min(at.X+img.W/2, img.W); x++ {
				img.Set(x, y, flat)
			}
		}
	}
	return img
}

// addData makes an auxiliary input from a function of the position, which goes from 0 to 1 on each axis.
func (f *fixture) addData(name string, l compute.Layout, at func(u, v float64) reference.Pixel) *reference.Image {
	img := reference.New(l.Size.X, l.Size.Y)
	for i := range img.Pix {
		img.Pix[i] = at((float64(i%img.W)+0.5)/float64(img.W), (float64(i/img.W)+0.5)/float64(img.H))
	}
	f.auxiliary[name] = Frame(img, l)
	return Image(f.auxiliary[name])
}

func gray(size image.Point) compute.Layout {
	return compute.Layout{Size: size, Format: compute.Gray32F}
}

// anySize is the picture's size for an even seed, and a narrower and taller one for an odd seed.
func (f *fixture) anySize() image.Point {
	if f.Seed%2 == 1 {
		return image.Pt(f.Layout.Size.X*2/3+1, f.Layout.Size.Y+3)
	}
	return f.Layout.Size
}

const nearestDepth = 0.5

// depthAndMask are random, with every kind of background in depth. Half of the seeds give no mask.
func (f *fixture) depthAndMask(size image.Point) (depth, mask *reference.Image) {
	background := []float64{0, -1, math.Inf(1), math.NaN()}
	depth = f.addData(passes.DepthInput, gray(size), func(_, _ float64) reference.Pixel {
		if f.random.IntN(12) == 0 {
			return reference.Pixel{background[f.random.IntN(len(background))]}
		}
		return reference.Pixel{nearestDepth + f.random.Float64()/2}
	})
	if f.Seed%4 < 2 {
		mask = f.mask(size)
	}
	return depth, mask
}

func (f *fixture) mask(size image.Point) *reference.Image {
	return f.addData(passes.MaskInput, gray(size), func(_, _ float64) reference.Pixel {
		return reference.Pixel{min(max(2*f.random.Float64()-0.7, 0), 1)}
	})
}

// scene gives coherent depth and motion, for effects whose result on noise would depend on rounding.
// A slanted floor meets a wall under the sky, a card moves in front of them, and a post stands in front of that.
func scene(u, v float64) (depth, motion reference.Pixel) {
	switch {
	case u > 0.55 && u < 0.62:
		depth[0] = 1.4
	case u > 0.3 && u < 0.7 && v > 0.27 && v < 0.8:
		depth[0], motion = 1.62, reference.Pixel{-3.3, 1.27}
	case v > 0.13:
		depth[0] = 1 / max(0.45, 0.2+0.37*v+0.04*u)
	}
	return depth, motion
}

func (f *fixture) sceneDepth() *reference.Image {
	return f.addData(passes.DepthInput, gray(f.Layout.Size), func(u, v float64) reference.Pixel {
		depth, _ := scene(u, v)
		return depth
	})
}

// sceneMotion adds depth too, if the seed is even.
func (f *fixture) sceneMotion() (motion, depth *reference.Image) {
	if f.Seed%2 == 0 {
		depth = f.sceneDepth()
	}
	l := compute.Layout{Size: f.Layout.Size, Format: compute.RGBA32F}
	return f.addData(passes.MotionInput, l, func(u, v float64) reference.Pixel {
		_, motion := scene(u, v)
		return motion
	}), depth
}

// luts are the .cube files that a trial's chain may name. They exist only while it is parsed.
var luts = map[string]reference.LUT{
	"1d.cube":     {Shaper: gammaCurves(0.1, 0.9)},
	"3d.cube":     {Cube: roughCube()},
	"shaped.cube": {Shaper: gammaCurves(0, 2), Cube: roughCube()},
}

// gammaCurves differ in each channel.
func gammaCurves(low, high float64) reference.Table {
	t := reference.Table{Size: 6, Low: low, High: high}
	for i := range t.Size {
		x := float64(i) / float64(t.Size-1)
		t.Entries = append(t.Entries, reference.Pixel{math.Pow(x, 0.6), math.Pow(x, 0.8), math.Pow(x, 1.5)})
	}
	return t
}

// roughCube is random, so that trilinear interpolation or a wrong tetrahedron would be many steps off.
func roughCube() reference.Table {
	t, random := reference.Table{Size: 4, High: 1}, rand.New(rand.NewPCG(1, 1))
	for range t.Size * t.Size * t.Size {
		t.Entries = append(t.Entries, reference.Pixel{random.Float64(), random.Float64(), random.Float64()})
	}
	return t
}

// cubeFile is in Resolve's dialect.
func cubeFile(lut reference.LUT) []byte {
	var header, entries []byte
	for i, t := range []reference.Table{lut.Shaper, lut.Cube} {
		if t.Size > 0 {
			header = fmt.Appendf(header, "LUT_%dD_SIZE %d\nLUT_%[1]dD_INPUT_RANGE %[3]g %g\n", 2*i+1, t.Size, t.Low, t.High)
		}
		for _, p := range t.Entries {
			entries = fmt.Appendln(entries, p[0], p[1], p[2])
		}
	}
	return append(header, entries...)
}
