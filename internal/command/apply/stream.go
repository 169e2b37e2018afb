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
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// runStream reads frames straight into the device's mapped memory, and writes
// them straight from it.
func (r *runner) runStream(ctx context.Context, source media.Source) error {
	out := r.out
	c, err := r.cutOf(ctx, source, r.isDone() || r.Confirm != nil && out == kind.Sequence)
	switch {
	case err != nil:
		return err
	case c.first == c.end && out == kind.Sequence:
		return nil
	case c.first == c.end:
		return fmt.Errorf("%s has fewer frames than there are shards, and this one gets none", r.InName())
	case out == kind.Sequence:
		if err := r.confirmFrames(ctx, c.first, min(c.end, cmp.Or(c.length, c.end))); err != nil {
			return err
		}
	}
	if err := r.openAux(ctx, &selection{skipped: c.start}); err != nil {
		return err
	}
	info := source.Info()
	layouts, err := r.inputLayouts(media.Still{Frame: compute.Frame{Layout: info.LayoutWithAspect()}})
	if err != nil {
		return err
	}
	d := outputFrames{info: info, layouts: layouts, first: c.first - c.before, frames: c.frames(info), part: c.part}
	d.firstNumber, d.jobFrames = d.first+1, c.before+d.frames+c.after
	d.original, _ = source.(*ffmpeg.Source)
	if pipe, ok := source.(*media.RawSource); ok && (out == kind.Video || out == kind.Unknown) {
		d.live = pipe.Record(ctx)
	}
	if kind.IsPipe(r.In) {
		d.pipe = &media.Replay{Source: source}
		source = d.pipe
	}
	sink, err := r.sink(ctx, d)
	if err != nil {
		return err
	}
	defer sink.Discard(ctx)

	// After a signal, a recording's source ends by itself, and the frames on their way still count.
	running := ctx
	if d.live {
		running = context.WithoutCancel(ctx)
	}
	if err := media.Skip(running, source, c.start); err != nil {
		return err
	}
	r.Progress.Start(d.frames)
	if l := r.Override(info.Layout); r.looksForAlpha() && media.MayBeTransparent(l) {
		source = &alphaWatch{source, r, compute.NewFrame(l)}
	}
	r.lost.timestamps = c.part != nil && c.part.To != 0 // it ends on a held frame
	err = r.stream(running, source, sink, layouts, c)
	switch {
	case d.live:
		return r.finishRecording(ctx, sink, err)
	case err != nil:
		return err
	}
	return r.commit(ctx, sink)
}

// finishRecording commits the frames of a pipe even if the run failed, since they cannot be read again. ctx is the
// job's, which may be done.
func (r *runner) finishRecording(ctx context.Context, sink media.Sink, cause error) error {
	if r.stats.Frames < 1 {
		return cause
	}
	if err := r.commit(context.WithoutCancel(ctx), sink); err != nil {
		return err
	}
	// Ctrl-C also reaches the writer, which may close the pipe as if all were well.
	if cause = cmp.Or(ctx.Err(), cause); cause == nil {
		return nil
	}
	saved := usage.Saved(fmt.Sprintf("%s is finished with the %d frames before that", r.Out, r.stats.Frames))
	return fmt.Errorf("%w; %w", cause, saved)
}

// stream runs a cut's frames from a source that has been brought to its start.
func (r *runner) stream(ctx context.Context, source media.Source, sink media.Sink, layouts compute.Layouts, c cut) error {
	info, inFlight := source.Info(), 4
	if r.Device.Info().TransferQueue {
		inFlight = 6
	}
	stamps := make([]media.Stamp, inFlight)
	var frame compute.Frame // here, so that no frame allocates it
	fill := func(ctx context.Context, n int, in compute.Frames) (err error) {
		frame = in[compute.Color]
		if c.start+n == c.end {
			return io.EOF
		}
		if stamps[n%inFlight], err = source.Read(ctx, &frame); errors.Is(err, io.EOF) {
			return cmp.Or(r.checkEnded(ctx, c.start+n), err)
		}
		in[compute.Color] = frame
		for _, f := range r.aux {
			switch {
			case err != nil:
			case f.Stream != nil:
				frame = in[f.Name]
				err = f.read(ctx, &frame, c.start+n, r.InName())
				in[f.Name] = frame
			case n < inFlight: // after that, each slot has it
				err = in[f.Name].CopyFrom(f.frame)
			}
		}
		return err
	}
	var size image.Point
	var firstTime int64
	drain := func(ctx context.Context, n int, out compute.Frames) error {
		result, stamp, written := out[compute.Color], stamps[n%inFlight], c.start+n-c.first
		switch {
		case written < 0:
			return nil
		case written == 0:
			size, firstTime = result.Size, stamp.Time
		case result.Size != size && r.out != kind.Sequence:
			return r.sizeChanged(fmt.Sprintf("frame %d", c.start+n+1), result.Size, size)
		}
		r.lost.timestamps = r.lost.timestamps || isOffRate(info, written, stamp.Time-firstTime)
		defer r.Progress.Advance()
		return sink.Write(ctx, result, stamp)
	}
	stats, err := r.program.Stream(ctx, compute.Stream{
		Inputs: layouts, Outputs: compute.Layouts{compute.Color: sink.Layout()}, Fill: fill, Drain: drain, InFlight: inFlight,
		Tune: func(n int) { r.program.SetClock(r.clockAt(c.start+n, stamps[n%inFlight], info)) },
	})
	r.stats = Stats{Frames: stats.Frames - (c.first - c.start), Decode: stats.Fill, Device: stats.Device, Encode: stats.Drain}
	switch {
	case err != nil:
		return err
	case r.stats.Frames < 1 && r.Range.Unit != Everything:
		return r.emptyRange()
	case stats.Frames == 0:
		return fmt.Errorf("%s has no frames", r.InName())
	}
	return nil
}

func timed(total *time.Duration, work func() error) error {
	start := time.Now()
	err := work()
	*total += time.Since(start)
	return err
}
