// Package conform checks effects on a device against the float64 reference. It
// serves the tests, and "vkfx bench --check" on a user's own GPU.
package conform

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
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

	// OnPlanes has the chain's result compared a plane at a time, with what its effects make of the video's own samples.
	OnPlanes bool

	// custom, if set, replaces the comparison with the oracles.
	custom comparison
}

// A comparison makes a trial's inputs in the fixture, and returns the function that scores its output.
type comparison func(*fixture) func(out compute.Frame) Result

func (t Trial) String() string {
	l := t.Layout
	alpha := [...]string{"straight", "premultiplied", "data", "opaque"}[l.Alpha]
	text := fmt.Sprintf("%s at %dx%d, %v, %s, %v kernels, seed %d",
		t.Effect, l.Size.X, l.Size.Y, l.Format, alpha, t.Options.Tuning, t.Seed)
	if isYUV(l) {
		text += fmt.Sprintf(", %+v", l.YUV)
	}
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
	case occlusionAlone:
		return passes.Chain{aloneOutput{}}, nil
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
		results[i], err = newFixture(t).run(ctx, program, chain)
		if err != nil {
			return nil, fmt.Errorf("%v: %w", t, err)
		}
	}
	return results, nil
}

// run gives the program each frame that the comparison makes, and scores the last result.
func (f *fixture) run(ctx context.Context, program *compute.Program, chain passes.Chain) (Result, error) {
	var score func(compute.Frame) Result
	switch {
	case f.custom != nil:
		score = f.custom(f)
	case f.OnPlanes:
		score = f.comparePlanes(chain)
	default:
		score = f.compareOracles(chain)
	}
	src := maps.Clone(f.auxiliary)
	for _, src[compute.Color] = range f.colors {
		if err := program.Run(ctx, f.outputs, src); err != nil {
			return Result{}, err
		}
	}
	return score(f.outputs[compute.Color]), nil
}

// compareOracles runs the chain's oracles. The tolerance is that of the last effect.
func (f *fixture) compareOracles(chain passes.Chain) func(compute.Frame) Result {
	var e expectation
	for _, effect := range chain {
		e = oracleOf(effect).expect(effect, f)
		f.previous = e.want
	}
	_, copies := chain[0].(*passes.Copy)
	return f.scorer(e, copies)
}

// scorer returns what compares an output with an expectation. A video that is only copied must be exact.
func (f *fixture) scorer(e expectation, copies bool) func(compute.Frame) Result {
	return func(out compute.Frame) Result {
		if isYUV(f.Layout) {
			return compareVideo(Video{out}, Video{f.colors[0]}, e, copies)
		}
		got, want := f.normalize(Image(out)), f.normalize(f.Convert(e.want, f.Working, f.stored()))
		return Result{reference.Steps(got, want, f.brightestInput(), e.reach), e.tolerance}
	}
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

// Check runs every trial with the options, and logs a line for each row. With
// [compute.Auto] it does so in both tunings, and the settings apply to the device's own.
// It fails if any trial is out of tolerance.
func Check(ctx context.Context, dev *device.Device, o compute.Options, log io.Writer) error {
	all := []compute.Options{{Tuning: o.Tuning, Settings: o.Settings}}
	if o.Tuning == compute.Auto {
		all = []compute.Options{{Tuning: compute.GPU, Settings: o.Settings}, {Tuning: compute.CPU}}
		if dev.Info().Type == device.Software {
			all[0].Settings, all[1].Settings = nil, o.Settings
		}
	}
	var rows []Row
	for _, o := range all {
		rows = append(rows, Rows(o)...)
	}
	return check(ctx, dev, rows, log)
}

// ErrWrong is wrapped by the error of a check that found a wrong pixel.
var ErrWrong = errors.New("out of tolerance")

func check(ctx context.Context, dev *device.Device, rows []Row, log io.Writer) error {
	failures := 0
	for _, row := range rows {
		results, err := row.Run(ctx, dev)
		if err != nil {
			return err
		}
		verdict, worst := "ok  ", Result{}
		for i, result := range results {
			if !result.OK() {
				verdict, failures = "FAIL", failures+1
				fmt.Fprintf(log, "     %v: %v\n", row.Trials[i], result.Worst)
			}
			if result.Steps >= worst.Steps {
				worst = result
			}
		}
		tuning := row.Trials[0].Options.Tuning
		fmt.Fprintf(log, "%s %v  %.2f of %g steps  %s\n", verdict, tuning, worst.Steps, worst.Tolerance, row.Name)
	}
	fmt.Fprintln(log)
	if failures > 0 {
		return fmt.Errorf("%d trials are %w on %s", failures, ErrWrong, dev.Info().Name)
	}
	return nil
}
