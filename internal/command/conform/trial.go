// Package conform checks effects on a device against the float64 reference. It
// serves the tests, and "vkfx bench --check" on a user's own GPU.
package conform

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// A Trial is one effect on seeded random pixels.
type Trial struct {
	Effect  string // as chain text
	Layout  compute.Layout
	Options compute.Options
	Seed    uint64

	// Picture, if set, stands in for the random pixels.
	Picture *reference.Image

	// These are for a copy to another transfer.
	to        compute.Transfer
	converted func(reference.Pixel) reference.Pixel
}

func (t Trial) String() string {
	l := t.Layout
	alpha := [...]string{"straight", "premultiplied", "data", "opaque"}[l.Alpha]
	text := fmt.Sprintf("%s at %dx%d, %v, %s, %v kernels, seed %d", t.Effect, l.Size.X, l.Size.Y, l.Format, alpha, t.Options.Tuning, t.Seed)
	if t.Options.Linear {
		text += ", linear"
	}
	if t.Options.NoOptimize {
		text += ", not optimized"
	}
	return text
}

// A Result is a trial's largest error, and what is allowed.
type Result struct {
	reference.Worst
	Tolerance float64
}

// OK reports whether the error is within the tolerance.
func (r Result) OK() bool { return r.Steps <= r.Tolerance }

// frames is enough for a history to be read and written in both its images.
const frames = 3

func (t Trial) chain() (passes.Chain, error) {
	switch t.Effect {
	case cameraBlur:
		return passes.Chain{cameraEffect()}, nil
	case cameraMotion:
		return passes.Chain{shownMotion{}}, nil
	}
	chain, err := passes.Parse(t.Effect)
	if err != nil || len(chain) != 1 {
		return nil, fmt.Errorf("%q is not one effect: %w", t.Effect, err)
	}
	return chain, nil
}

// Plan returns what the trial runs on a usual device, if it has no mask.
func (t Trial) Plan() (*compute.Plan, error) {
	chain, err := t.chain()
	if err != nil {
		return nil, err
	}
	return planview.Suppose(chain.Build, t.Layout, t.Options)
}

// Run runs the trial and its reference.
func (t Trial) Run(ctx context.Context, dev *device.Device) (Result, error) {
	results, err := Row{Trials: []Trial{t}}.Run(ctx, dev)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// Run returns the result of each trial. Their programs stay open to the end, so that they share pipelines.
func (r Row) Run(ctx context.Context, dev *device.Device) ([]Result, error) {
	results := make([]Result, len(r.Trials))
	for i, t := range r.Trials {
		chain, err := t.chain()
		if err != nil {
			return nil, err
		}
		program, err := compute.Load(dev, chain.Build, t.Options)
		if err != nil {
			return nil, err
		}
		defer program.Close()
		if results[i], err = t.run(ctx, program, chain[0]); err != nil {
			return nil, fmt.Errorf("%v: %w", t, err)
		}
	}
	return results, nil
}

func (t Trial) run(ctx context.Context, program *compute.Program, effect passes.Effect) (Result, error) {
	random := rand.New(rand.NewPCG(t.Seed, 1))
	if t.converted != nil {
		return t.runConversion(ctx, program, random)
	}
	if _, crops := effect.(*passes.Crop); crops {
		return t.runWindow(ctx, program, random)
	}
	if t.Effect == cameraMotion {
		return t.runMotion(ctx, program, random)
	}
	if _, isRGB := codecs[t.Layout.Format]; !isRGB {
		return t.runVideo(ctx, program, effect, random)
	}
	src, dst := compute.Frames{}, compute.Frames{}
	var in inputs
	count := 1
	switch effect.(type) {
	case *passes.MotionBlur, *passes.AutoExposure:
		count = frames
	case *passes.TAA:
		count = frames
		in.depth, in.motion = t.addStage(src, true)
	case *passes.VectorBlur:
		in.depth, in.motion = t.addStage(src, true)
	case *passes.AO:
		in.depth, _ = t.addStage(src, false)
	case *passes.SSS:
		in.depth, in.mask = t.addDepthAndMask(src, random)
	case *passes.Skin, *passes.DOF, *passes.CameraMotionBlur, *passes.Fog:
		t.Seed &^= 1 // their references take inputs of the picture's size
		in.depth, in.mask = t.addDepthAndMask(src, random)
	case *passes.Blend:
		src["overlay"] = Frame(Noise(t.Layout, random), t.Layout)
		in.overlay = t.transfer(Image(src["overlay"]), true)
	}
	brightest := reference.New(t.Layout.Size.X, t.Layout.Size.Y)
	for range count {
		picture := t.Picture
		if picture == nil {
			picture = Noise(t.Layout, random)
			t.spoil(picture, effect, random)
		}
		src[compute.Color] = Frame(picture, t.Layout)
		if err := program.Run(ctx, dst, src); err != nil {
			return Result{}, err
		}
		stored := Image(src[compute.Color])
		for i, p := range t.comparable(stored).Pix {
			for c, v := range p {
				if v > brightest.Pix[i][c] {
					brightest.Pix[i][c] = v
				}
			}
		}
		in.frames = append(in.frames, t.transfer(stored, true))
	}

	e, err := expect(effect, t.context(), in)
	if err != nil {
		return Result{}, err
	}
	got, want := t.comparable(Image(dst[compute.Color])), t.comparable(t.transfer(e.want, false))
	return Result{reference.Steps(got, want, brightest, e.reach), e.tolerance}, nil
}

func isFloat(l compute.Layout) bool {
	return l.Format == compute.RGBA16F || l.Format == compute.RGBA32F
}

func (t Trial) context() reference.Context {
	alpha := map[compute.Alpha]reference.Alpha{compute.Premultiplied: reference.Premultiplied, compute.DataAlpha: reference.Data}
	bits := map[compute.Format]int{compute.RGBA16F: 16, compute.RGBA32F: 32}
	return reference.Context{Alpha: alpha[t.Layout.Alpha], Linear: t.Options.Linear || isFloat(t.Layout), FloatBits: bits[t.Layout.Format]}
}

// transfer converts between a frame's encoding and the working space.
func (t Trial) transfer(img *reference.Image, toLinear bool) *reference.Image {
	if !t.Options.Linear || isFloat(t.Layout) {
		return img
	}
	return img.Map(func(p reference.Pixel) reference.Pixel { return t.context().Recode(p, toLinear) })
}

// comparable clamps img as its format does, and premultiplies it.
func (t Trial) comparable(img *reference.Image) *reference.Image {
	if !isFloat(t.Layout) {
		img = img.Map(belowWhite)
	}
	if t.Layout.Alpha == compute.Premultiplied || t.Layout.Alpha == compute.DataAlpha {
		return img
	}
	return img.Premultiply()
}

func belowWhite(p reference.Pixel) reference.Pixel {
	return reference.Pixel{min(p[0], 1), min(p[1], 1), min(p[2], 1), min(p[3], 1)}
}

// spoil gives floats the values that a driver may assume away. Infinity is for an effect
// on single pixels, since it would excuse any error within reach.
func (t Trial) spoil(img *reference.Image, effect passes.Effect, random *rand.Rand) {
	values := []float64{math.NaN(), math.Inf(-1), -1}
	if _, single := effect.(*passes.Color); single {
		values = append(values, math.Inf(1))
	}
	for i := 0; isFloat(t.Layout) && i < len(img.Pix)/64; i++ {
		img.Pix[random.IntN(len(img.Pix))][random.IntN(3)] = values[i%len(values)]
	}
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
			if random.IntN(8) > 0 { // the rest have light beyond their coverage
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

const nearestDepth = 0.5

// addDepthAndMask makes up the further inputs. By the seed, they have the
// picture's size or another, and the mask may be left out.
func (t Trial) addDepthAndMask(src compute.Frames, random *rand.Rand) (depth, mask *reference.Image) {
	size := t.Layout.Size
	if t.Seed%2 == 1 {
		size = image.Pt(size.X*2/3+1, size.Y+3)
	}
	add := func(name string, value func() float64) *reference.Image {
		img := reference.New(size.X, size.Y).Map(func(reference.Pixel) reference.Pixel { return reference.Pixel{value()} })
		src[name] = Frame(img, compute.Layout{Format: compute.Gray32F})
		return Image(src[name])
	}
	depth = add(passes.DepthInput, func() float64 {
		if background := []float64{0, -1, math.Inf(1), math.NaN()}; random.IntN(12) == 0 {
			return background[random.IntN(len(background))]
		}
		return nearestDepth + random.Float64()/2
	})
	if t.Seed%4 < 2 {
		mask = add(passes.MaskInput, func() float64 { return min(max(2*random.Float64()-0.7, 0), 1) })
	}
	return depth, mask
}
