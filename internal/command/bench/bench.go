// Package bench times chains on a device. Whatever is compared is interleaved,
// frame by frame, so that a noisy machine slows all sides alike.
package bench

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/passes"
)

// Suite is what is timed when no chain is given.
var Suite = []string{
	"color=saturation=1.2", "edge", "gaussian=1", "gaussian=4", "gaussian=16", "gaussian=64", "boxblur=3", "boxblur=64",
	"spreadblur", "pyramidblur", "bloom", "motionblur", "sss=2000", "scale=1280",
	"color=saturation=1.2,bloom,color=contrast=1.1,edge",
	"tonemap,vignette,grain,dither", "hdrbloom", "skin=0.05", "dof=3", "fxaa", "sharpen", "aberration",
	"ao", "fog", "taa", "vectorblur", "autoexposure",
}

// VideoSuite follows it on NV12, unless the user has chosen the frames.
var VideoSuite = []string{
	"flip", "gaussian=4", "gaussian=16", "boxblur=3", "scale=1280:filter=lanczos", "scale=1280:filter=bilinear",
	"gaussian=8,within=rect=64/64/256/256", "motionblur", "color=saturation=1.2",
}

// A Subject is a graph to time.
type Subject struct {
	Label   string
	Build   func(*compute.Graph)
	Options compute.Options
	OnVideo bool // whether its frames are NV12, whatever the others are
}

// A Config says what to time, and for how long.
type Config struct {
	Subjects []Subject
	Against  *Subject       // compared with each subject, if set
	Given    compute.Frames // the user's, if any
	Layout   compute.Layout
	Sizes    []image.Point
	Frames   int                  // timed, at least MinFrames
	Warn     func(message string) // may be nil
}

// Tune gives settings to every subject that names no tuning.
func (c *Config) Tune(settings *compute.Settings) {
	for i, s := range c.Subjects {
		if s.Options.Tuning == compute.Auto {
			c.Subjects[i].Options.Settings = settings
		}
	}
	if c.Against != nil && c.Against.Options.Tuning == compute.Auto {
		c.Against.Options.Settings = settings
	}
}

// withBaseline returns the subjects, and then the baseline that they are compared with.
func (c *Config) withBaseline(subjects ...Subject) []Subject {
	if c.Against == nil {
		return subjects
	}
	return append(slices.Clip(subjects), *c.Against)
}

// A Report is everything that one run measured.
type Report struct {
	Device      device.Info  `json:"device"`
	Format      string       `json:"format"`
	Frames      int          `json:"frames"`
	Results     []*Result    `json:"results"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	Tuned       bool         `json:"tuned"` // whether the subjects had what vkfx tune stored

	began    time.Time
	timeline []timedFrame
}

type timedFrame struct {
	result *Result
	round  int
	start  time.Duration
}

// A Result is one subject at one size.
type Result struct {
	Label    string `json:"chain"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Steps    []Row  `json:"dispatches"`
	Total    Row    `json:"total"`
	Copy     Stat   `json:"copy"` // the fastest copy dispatch, interleaved with this
	Upload   Stat   `json:"upload"`
	Download Stat   `json:"download"`
	Wall     Stat   `json:"wall"` // of one frame, with its upload and download
}

// A Row is the device's time for a dispatch, or for all of them.
type Row struct {
	Name string `json:"name"`
	Stat
	Bytes           int64   `json:"bytes"`
	GBps            float64 `json:"gb_per_s"`
	CopyRatio       float64 `json:"copy_ratio"`
	*planview.Build         // of a dispatch
}

// A Comparison is a subject's device time over that of the one it ran against.
type Comparison struct {
	Label   string `json:"chain"`
	Against string `json:"against"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Ratio   Ratio  `json:"ratio"`

	Difference
}

const warmUps = 3

// A runner is a subject at one size.
type runner struct {
	*Result
	program  *compute.Program
	dst, src compute.Frames
	timings  compute.Timings
}

// Run times every subject at every size.
func Run(ctx context.Context, dev *device.Device, c Config) (*Report, error) {
	if !dev.Info().Timestamps {
		return nil, fmt.Errorf("timestamps are %w", device.ErrUnsupported)
	}
	report := &Report{Device: dev.Info(), Format: c.Layout.Format.String(), Frames: c.Frames, began: time.Now()}
	report.Tuned = c.Subjects[0].Options.Settings != nil
	var inputs []compute.Frames
	for i, subject := range c.Subjects {
		if i == 0 || subject.OnVideo != c.Subjects[i-1].OnVideo {
			var err error
			if inputs, err = c.inputsAtSizes(ctx, dev, subject.OnVideo); err != nil {
				return nil, err
			}
		}
		if err := report.measure(ctx, dev, c, subject, inputs); err != nil {
			return nil, fmt.Errorf("%s: %w", subject.Label, err)
		}
	}
	return report, nil
}

// measure times a subject at all sizes in one interleaved run.
func (r *Report) measure(ctx context.Context, dev *device.Device, c Config, subject Subject, inputs []compute.Frames) error {
	subjects := c.withBaseline(
		Subject{Label: "a copy (gpu)", Build: passes.Chain{}.Build, Options: compute.Options{Tuning: compute.GPU}},
		Subject{Label: "a copy (cpu)", Build: passes.Chain{}.Build, Options: compute.Options{Tuning: compute.CPU}},
		subject,
	)
	var runners []*runner
	for i, src := range inputs {
		for _, s := range subjects {
			s.Options.Timing = true
			program, err := compute.Load(dev, s.Build, s.Options)
			if err != nil {
				return err
			}
			defer program.Close()
			program.WarnTo(c.Warn)
			result := &Result{Label: s.Label, Width: c.Sizes[i].X, Height: c.Sizes[i].Y}
			runners = append(runners, &runner{Result: result, program: program, dst: compute.Frames{}, src: src})
		}
	}
	if err := r.runInterleaved(ctx, runners, c.Frames); err != nil {
		return err
	}

	for atSize := range slices.Chunk(runners, len(subjects)) {
		fastest := atSize[0].Total.Stat
		if other := atSize[1].Total.Stat; other.Median < fastest.Median {
			fastest = other
		}
		for _, run := range atSize[2:] {
			run.computeRates(fastest)
			builds, err := planview.Builds(dev, run.timings.Plan)
			if err != nil {
				return err
			}
			for i := range builds {
				run.Steps[i].Build = &builds[i]
			}
			r.Results = append(r.Results, run.Result)
		}
		if c.Against != nil {
			a, b := atSize[2], atSize[3]
			difference, err := Differ(ctx, a.program, b.program, a.src)
			if err != nil {
				return err
			}
			ratio := pairedRatio(a.Total.samples, b.Total.samples)
			r.Comparisons = append(r.Comparisons, Comparison{a.Label, b.Label, a.Width, a.Height, ratio, difference})
		}
	}
	return nil
}

// runInterleaved runs each runner once a round. Every other round goes backwards, so
// that none always inherits the same neighbour's caches.
func (r *Report) runInterleaved(ctx context.Context, runners []*runner, frames int) error {
	order := slices.Clone(runners)
	for round := -warmUps; round < frames; round++ {
		for _, run := range order {
			start := time.Now()
			if err := run.program.Run(ctx, run.dst, run.src); err != nil {
				return err
			}
			if round >= 0 {
				run.addTimings(time.Since(start))
				r.timeline = append(r.timeline, timedFrame{run.Result, round, start.Sub(r.began)})
			}
		}
		slices.Reverse(order)
	}
	for _, run := range runners {
		for _, s := range []*Stat{&run.Total.Stat, &run.Upload, &run.Download, &run.Wall} {
			s.summarize()
		}
	}
	return nil
}

// unique adds a number to a name that an earlier row has.
func (r *Result) unique(name string) string {
	free := name
	for n := 2; slices.ContainsFunc(r.rows(), func(row Row) bool { return row.Name == free }); n++ {
		free = fmt.Sprintf("%s #%d", name, n)
	}
	return free
}

func (r *runner) addTimings(wall time.Duration) {
	t := &r.timings
	r.program.Timings(t)
	if r.Steps == nil {
		r.Total.Name = "total"
		for _, s := range t.Plan.Steps {
			r.Steps = append(r.Steps, Row{Name: r.unique(s.Name), Bytes: s.Bytes})
			r.Total.Bytes += s.Bytes
		}
	}
	for i, d := range t.Steps {
		r.Steps[i].add(d)
	}
	r.Total.add(t.Total())
	r.Upload.add(t.Upload)
	r.Download.add(t.Download)
	r.Wall.add(wall)
}

// computeRates works out each row's rate, and its ratio to a copy.
func (r *Result) computeRates(copying Stat) {
	r.Copy = copying
	finish := func(row *Row) {
		row.summarize()
		row.GBps, row.CopyRatio = ratio(float64(row.Bytes)/1e6, row.Median), ratio(row.Median, copying.Median)
	}
	for i := range r.Steps {
		finish(&r.Steps[i])
	}
	finish(&r.Total)
}
