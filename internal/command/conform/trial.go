// Package conform checks effects on a device against the float64 reference. It
// serves the tests, and "vkfx bench --check" on a user's own GPU.
package conform

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// A Trial is one effect on seeded random pixels.
type Trial struct {
	Effect  string // as chain text. Earlier effects in it only prepare the last one's input
	Layout  compute.Layout
	Options compute.Options
	Seed    uint64

	// Picture, if set, replaces the random pixels.
	Picture *reference.Image

	// custom, if set, replaces the comparison with the oracles.
	custom comparison
}

type comparison func(context.Context, *compute.Program, *fixture) (Result, error)

func (t Trial) String() string {
	l := t.Layout
	alpha := [...]string{"straight", "premultiplied", "data", "opaque"}[l.Alpha]
	text := fmt.Sprintf("%s at %dx%d, %v, %s, %v kernels, seed %d",
		t.Effect, l.Size.X, l.Size.Y, l.Format, alpha, t.Options.Tuning, t.Seed)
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

func (t Trial) chain() (passes.Chain, error) {
	switch t.Effect {
	case cameraBlur:
		return passes.Chain{cameraEffect()}, nil
	case cameraMotion:
		return passes.Chain{motionOutput{}}, nil
	}
	for name, lut := range luts {
		if strings.Contains(t.Effect, "="+name) {
			return parseWithFile(t.Effect, name, cubeFile(lut))
		}
	}
	return passes.Parse(t.Effect)
}

// parseWithFile parses a chain that names a file, which it writes to a temporary folder.
func parseWithFile(text, name string, content []byte) (passes.Chain, error) {
	folder, err := os.MkdirTemp("", "vkfx-check")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return nil, err
	}
	return passes.Parse(strings.Replace(text, name, "'"+strings.ReplaceAll(path, "'", "''")+"'", 1))
}

// Plan returns what the trial runs on a typical device, without its optional inputs.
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
		if t.custom != nil {
			results[i], err = t.custom(ctx, program, newFixture(t))
		} else {
			results[i], err = newFixture(t).compare(ctx, program, chain)
		}
		if err != nil {
			return nil, fmt.Errorf("%v: %w", t, err)
		}
	}
	return results, nil
}

// compare runs the chain's oracles and then the program. The tolerance is that of the last effect.
func (f *fixture) compare(ctx context.Context, program *compute.Program, chain passes.Chain) (Result, error) {
	var e expectation
	for _, effect := range chain {
		at := slices.IndexFunc(oracles, func(o oracle) bool { return o.effect == reflect.TypeOf(effect) })
		if at < 0 {
			return Result{}, fmt.Errorf("%T has no oracle", effect)
		}
		e = oracles[at].expect(effect, f)
		f.previous = e.want
	}
	out, err := f.run(ctx, program)
	if err != nil {
		return Result{}, err
	}
	if isYUV(f.Layout) {
		_, copies := chain[0].(*passes.Copy)
		return compareVideo(Video{out}, Video{f.colors[0]}, e, copies), nil
	}
	got, want := f.normalize(Image(out)), f.normalize(f.Convert(e.want, f.Working, f.stored()))
	return Result{reference.Steps(got, want, f.brightestInput(), e.reach), e.tolerance}, nil
}

// run gives the program each frame that was made, and returns the last result.
func (f *fixture) run(ctx context.Context, program *compute.Program) (compute.Frame, error) {
	src, dst := maps.Clone(f.auxiliary), f.outputs
	for _, src[compute.Color] = range f.colors {
		if err := program.Run(ctx, dst, src); err != nil {
			return compute.Frame{}, err
		}
	}
	return dst[compute.Color], nil
}

// brightestInput has each channel's largest value over all frames, which sets the size of a step.
func (f *fixture) brightestInput() *reference.Image {
	brightest := reference.New(f.Layout.Size.X, f.Layout.Size.Y)
	for _, frame := range f.colors {
		for i, p := range f.normalize(Image(frame)).Pix {
			for c, v := range p {
				if v > brightest.Pix[i][c] { // unlike max, this ignores NaN
					brightest.Pix[i][c] = v
				}
			}
		}
	}
	return brightest
}

// normalize clamps img as its format does, and premultiplies it.
func (f *fixture) normalize(img *reference.Image) *reference.Image {
	if !isFloat(f.Layout) {
		img = img.Map(reference.Pixel.Saturate)
	}
	if f.Alpha == reference.Straight {
		return img.Premultiply()
	}
	return img
}
