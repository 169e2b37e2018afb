package bench

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
)

// This file has the figures that include the transfers to and from the device.

// timeWholeFrames runs frames one at a time, each with its upload and download.
func (r *runner) timeWholeFrames(ctx context.Context, src compute.Frames, count int, report *Report) error {
	const untimed = 3 // they build pipelines and fill histories
	dst := compute.Frames{}
	var t compute.Timings
	for n := -untimed; n < count && count > 0; n++ {
		start := time.Now()
		if err := r.program.Run(ctx, dst, src); err != nil {
			return err
		}
		if n < 0 {
			continue
		}
		r.Wall.add(time.Since(start))
		r.program.Timings(&t)
		r.Upload.add(t.Upload)
		r.Download.add(t.Download)
		report.note(r.name()+", with transfers", start, []part{
			{"upload", "copy", t.Upload, 0}, {"all dispatches", "dispatch", t.Total(), 0}, {"download", "copy", t.Download, 0},
		})
	}
	return nil
}

// streamFPS returns the rate of a stream whose source is memory, or 0 if the device has no room for one.
func streamFPS(ctx context.Context, dev *device.Device, s Subject, src compute.Frames) (float64, error) {
	const inFlight, leastTimed, length = 6, 6, 100 * time.Millisecond
	program, err := s.load(dev)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	layouts := compute.Layouts{}
	for name, f := range src {
		layouts[name] = f.Layout
	}
	plan, err := program.Plan(layouts)
	if err != nil {
		return 0, err
	}
	for name := range src {
		if _, read := plan.Layouts(compute.Input)[name]; !read && name != compute.Color {
			delete(layouts, name)
		}
	}
	var filling, firstDrained, lastDrained time.Time
	stats, err := program.Stream(ctx, compute.Stream{
		Inputs: layouts, InFlight: inFlight,
		Fill: func(_ context.Context, n int, in compute.Frames) (err error) {
			if n == inFlight {
				filling = time.Now()
			} else if n >= inFlight+leastTimed && time.Since(filling) > length {
				return io.EOF
			}
			for name, f := range in {
				err = errors.Join(err, f.CopyFrom(src[name]))
			}
			return err
		},
		// A slot's first frame makes its memory, and is not timed.
		Drain: func(_ context.Context, n int, _ compute.Frames) error {
			if lastDrained = time.Now(); n == inFlight-1 {
				firstDrained = lastDrained
			}
			return nil
		},
	})
	if errors.Is(err, device.ErrOutOfMemory) {
		return 0, nil
	}
	return ratio(float64(stats.Frames-inFlight), lastDrained.Sub(firstDrained).Seconds()), err
}
