package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// runStream reads frames straight into the device's mapped memory, and writes
// them straight from it.
func (r *runner) runStream(ctx context.Context, source media.Source, out kind) error {
	if err := r.openFurther(ctx, true, nil); err != nil {
		return err
	}
	info := source.Info()
	inputs, err := r.layouts(media.Still{Frame: compute.Frame{Layout: info.Shaped()}})
	if err != nil {
		return err
	}
	original, _ := source.(*ffmpeg.Source)
	sink, err := r.sink(ctx, out, info, ffmpeg.SinkOptions{Original: original})
	if err != nil {
		return err
	}
	defer sink.Discard(ctx)

	inFlight := r.inFlight
	stamps := make([]media.Stamp, inFlight)
	var frame compute.Frame // here, so that no frame allocates it
	fill := func(ctx context.Context, n int, in compute.Frames) (err error) {
		frame = in[compute.Color]
		if stamps[n%inFlight], err = source.Read(ctx, &frame); errors.Is(err, io.EOF) {
			return cmp.Or(r.checkEnded(ctx, n), err)
		}
		in[compute.Color] = frame
		for _, f := range r.further {
			switch {
			case err != nil:
			case f.source != nil:
				frame = in[f.name]
				err = f.read(ctx, &frame, n, r.inName())
				in[f.name] = frame
			case n < inFlight: // after that, each slot has it
				err = in[f.name].CopyFrom(f.frame)
			}
		}
		return err
	}
	drain := func(ctx context.Context, n int, out compute.Frames) error {
		defer r.Progress.Advance()
		return sink.Write(ctx, out[compute.Color], stamps[n%inFlight])
	}
	r.Progress.Start(info.Frames)
	stats, err := r.program.Stream(ctx, compute.Stream{
		Inputs: inputs, Outputs: compute.Layouts{compute.Color: sink.Layout()}, Fill: fill, Drain: drain, InFlight: inFlight,
		Tune: func(n int) { r.setClock(n, stamps[n%inFlight], info) },
	})
	r.stats = Stats{Frames: stats.Frames, Decode: stats.Fill, Device: stats.Device, Encode: stats.Drain}
	if err != nil {
		return err
	} else if stats.Frames == 0 {
		return fmt.Errorf("%s has no frames", r.inName())
	}
	return timed(&r.stats.Encode, func() error { return sink.Commit(ctx) })
}

func timed(total *time.Duration, work func() error) error {
	start := time.Now()
	err := work()
	*total += time.Since(start)
	return err
}
