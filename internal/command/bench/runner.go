package bench

import (
	"context"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/exec"
)

// A runner is a subject at one size.
type runner struct {
	*Result
	program *compute.Program
	loop    *exec.Loop
}

// newRunner loads a subject, and first times so many frames with their transfers.
func (h *heat) newRunner(ctx context.Context, f *field, s Subject, wholeFrames int) (_ *runner, err error) {
	r := &runner{Result: &Result{Label: s.Label, Width: f.size.X, Height: f.size.Y, Times: &Times{Total: Row{Name: "total"}}}}
	s.Options.Timing = true
	if r.program, err = s.load(h.dev); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.program.Close()
		}
	}()
	r.program.WarnTo(h.Warn)
	if err := r.timeWholeFrames(ctx, f.src, wholeFrames, h.report); err != nil {
		return nil, err
	}
	if r.loop, err = h.ring.Loop(ctx, exec.Of(r.program), f.src); err != nil {
		return nil, err
	}
	if err := r.listSteps(h.dev); err != nil {
		return nil, err
	}
	h.all = append(h.all, r)
	return r, nil
}

func (r *runner) listSteps(dev *device.Device) error {
	var last compute.Timings
	r.program.Timings(&last)
	builds, err := planview.Builds(dev, last.Plan)
	if err != nil {
		return err
	}
	for i, step := range r.loop.Plan().Steps {
		if step.Relay {
			r.Relay = new(Stat)
			continue
		}
		name := Numbered(step.Name, r.rows(), func(row Row) string { return row.Name })
		r.Steps = append(r.Steps, Row{Name: name, Bytes: step.Bytes, Build: &builds[i]})
		r.Total.Bytes += step.Bytes
	}
	r.Repetitions = r.loop.Repetitions
	return nil
}

func (r *runner) sample(ctx context.Context, report *Report) error {
	start := time.Now()
	s, err := r.loop.Sample(ctx)
	if err != nil {
		return err
	}
	var relayed time.Duration
	var parts []part
	for i, took := range s.Steps {
		if r.loop.Plan().Steps[i].Relay {
			relayed += took
			continue
		}
		row := &r.Steps[len(parts)]
		row.add(took)
		parts = append(parts, part{row.Name, "dispatch", took, row.Bytes})
	}
	if r.Relay != nil {
		r.Relay.add(relayed)
	}
	r.Total.add(s.Total)
	if r.Wall.samples != nil { // the plain copies are not drawn
		report.note(r.name(), start, parts)
	}
	return nil
}

func (r *runner) ratioTo(other *runner) Ratio {
	return pairedRatio(r.Total.samples, other.Total.samples)
}

// finish works out each row's rate, and its ratio to a copy.
func (r *runner) finish(copying *runner) {
	r.Copy, r.Samples, r.Noise = copying.Total.Stat, r.Total.samples, boundMedian(r.Total.samples).noise()
	r.CopyNoise = r.ratioTo(copying).noise()
	finish := func(row *Row) {
		row.summarize()
		row.GBps, row.CopyRatio = ratio(float64(row.Bytes)/1e6, row.Median), pairedRatio(row.samples, r.Copy.samples).Median
	}
	for i := range r.Steps {
		finish(&r.Steps[i])
	}
	finish(&r.Total)
	for _, s := range []*Stat{&r.Upload, &r.Download, &r.Wall, r.Relay} {
		if s != nil {
			s.summarize()
		}
	}
}
