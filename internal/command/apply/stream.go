package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// runStream reads frames straight into the device's mapped memory, and writes
// them straight from it.
func (r *runner) runStream(ctx context.Context, source media.Source, out kind) error {
	c, err := r.cutOf(ctx, source)
	switch {
	case err != nil:
		return err
	case c.first == c.end && out == sequence:
		return nil
	case c.first == c.end:
		return fmt.Errorf("%s has fewer frames than there are shards, and this one gets none", r.inName())
	}
	if err := r.openFurther(ctx, &selection{skipped: c.start}); err != nil {
		return err
	}
	info := source.Info()
	inputs, err := r.layouts(media.Still{Frame: compute.Frame{Layout: info.Shaped()}})
	if err != nil {
		return err
	}
	original, _ := source.(*ffmpeg.Source)
	sink, err := r.sink(ctx, out, info, ffmpeg.SinkOptions{Original: original, Part: c.part})
	if err != nil {
		return err
	}
	defer sink.Discard(ctx)

	if err := media.Skip(ctx, source, c.start); err != nil {
		return err
	}
	inFlight := r.inFlight
	stamps := make([]media.Stamp, inFlight)
	var frame compute.Frame // here, so that no frame allocates it
	fill := func(ctx context.Context, n int, in compute.Frames) (err error) {
		if frame = in[compute.Color]; c.start+n == c.end {
			return io.EOF
		}
		if stamps[n%inFlight], err = source.Read(ctx, &frame); errors.Is(err, io.EOF) {
			return cmp.Or(r.checkEnded(ctx, c.start+n), err)
		}
		in[compute.Color] = frame
		for _, f := range r.further {
			switch {
			case err != nil:
			case f.source != nil:
				frame = in[f.name]
				err = f.read(ctx, &frame, c.start+n, r.inName())
				in[f.name] = frame
			case n < inFlight: // after that, each slot has it
				err = in[f.name].CopyFrom(f.frame)
			}
		}
		return err
	}
	size, mayResize := image.Point{}, out == sequence
	drain := func(ctx context.Context, n int, out compute.Frames) error {
		switch now := out[compute.Color].Size; {
		case c.start+n < c.first:
			return nil
		case c.start+n == c.first:
			size = now
		case now != size && !mayResize:
			return r.resized(fmt.Sprintf("frame %d", c.start+n+1), now, size)
		}
		defer r.Progress.Advance()
		return sink.Write(ctx, out[compute.Color], stamps[n%inFlight])
	}
	r.Progress.Start(max(min(info.Frames, c.end)-c.first, 0))
	stats, err := r.program.Stream(ctx, compute.Stream{
		Inputs: inputs, Outputs: compute.Layouts{compute.Color: sink.Layout()}, Fill: fill, Drain: drain, InFlight: inFlight,
		Tune: func(n int) { r.program.SetClock(r.clockAt(c.start+n, stamps[n%inFlight], info)) },
	})
	r.stats = Stats{Frames: stats.Frames - (c.first - c.start), Decode: stats.Fill, Device: stats.Device, Encode: stats.Drain}
	switch {
	case err != nil:
		return err
	case r.stats.Frames < 1 && r.Range.Unit != Everything:
		return r.emptyRange()
	case stats.Frames == 0:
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
