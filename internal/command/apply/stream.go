package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// runStream opens the outputs for a stream of frames, runs it and completes them.
func (r *runner) runStream(ctx context.Context, source media.Source) error {
	count := slices.ContainsFunc(r.outputs, (*output).isDone) || r.Confirm != nil && r.writes(kind.Sequence)
	c, err := r.cutOf(ctx, source, count)
	switch {
	case err != nil:
		return err
	case c.first == c.end && r.writesOnly(kind.Sequence):
		return nil
	case c.first == c.end:
		return fmt.Errorf("%s has fewer frames than there are shards, and this one gets none", r.InName())
	}
	if err := r.confirmFrames(ctx, source.Info(), c.first, min(c.end, cmp.Or(c.length, c.end))); err != nil {
		return err
	}
	if err := r.openAux(ctx, &selection{skipped: c.start}); err != nil {
		return err
	}
	d, err := r.framesOf(ctx, source, c)
	if err != nil {
		return err
	}
	if d.pipe != nil {
		source = d.pipe
	}
	defer r.discard(ctx)
	if err := r.openSinks(ctx, d); err != nil {
		return err
	}

	// After a signal, a recording's source ends by itself, and the frames on their way still count.
	running := ctx
	if d.live {
		running = context.WithoutCancel(ctx)
	}
	if err := media.Skip(running, source, c.start); err != nil {
		return err
	}
	r.Progress.Start(d.frames)
	if l := r.Override(d.info.Layout); r.looksForAlpha() && media.MayBeTransparent(l) {
		source = &alphaWatch{source, r, compute.NewFrame(l)}
	}
	err = r.newFlow(source, d, c).run(running)
	switch {
	case d.live:
		return r.finishRecording(ctx, err)
	case err != nil:
		return err
	}
	return r.commit(ctx)
}

func (r *runner) writesOnly(k kind.Kind) bool {
	return !slices.ContainsFunc(r.outputs, func(o *output) bool { return o.kind != k })
}

// framesOf describes a cut of a source, and makes a live one a recording if it is encoded.
func (r *runner) framesOf(ctx context.Context, source media.Source, c cut) (d outputFrames, err error) {
	info := source.Info()
	d = outputFrames{info: info, first: c.first - c.before, frames: c.frames(info), part: c.part}
	if d.layouts, err = r.inputLayouts(media.Still{Frame: compute.Frame{Layout: info.LayoutWithAspect()}}); err != nil {
		return d, err
	}
	d.firstNumber, d.jobFrames = d.first+1, c.before+d.frames+c.after
	d.ranged = r.Range.Unit != Everything || r.Shard.Count > 1
	d.jobStart, d.shown = info.Start+int64(d.first), interval{from: int64(c.first), to: int64(c.end)}
	if d.original, _ = source.(*ffmpeg.Source); d.original != nil {
		r.stats.Decoder = d.original.Decoder()
		if slices.ContainsFunc(r.outputs, func(o *output) bool { return o.retimes(info) }) {
			d.original.FindLast(ctx)
		}
	}
	if c.part != nil {
		d.jobStart = c.jobStart
		d.shown.from, d.shown.to = d.original.Span(*c.part)
	}
	type recorder interface{ Record(context.Context) bool }
	if pipe, ok := source.(recorder); ok && slices.ContainsFunc(r.outputs, (*output).isEncoded) {
		d.live = pipe.Record(ctx)
	}
	if kind.IsPipe(r.In) {
		d.pipe = &media.Replay{Source: source}
	}
	return d, nil
}

// finishRecording commits the frames of a pipe even if the run failed, since they cannot be read again. ctx is the
// job's, which may be done.
func (r *runner) finishRecording(ctx context.Context, cause error) error {
	if r.stats.Frames < 1 {
		return cause
	}
	var failure error
	for _, o := range r.outputs { // one that fails must not cost the others
		failure = cmp.Or(failure, o.commit(context.WithoutCancel(ctx)))
	}
	if failure != nil {
		return failure
	}
	for _, o := range r.outputs {
		o.warnOfLosses()
	}
	// Ctrl-C also reaches the writer, which may close the pipe as if all were well.
	if cause = cmp.Or(ctx.Err(), cause); cause == nil {
		return nil
	}
	saved := usage.Saved(fmt.Sprintf("%s is finished with the %d frames before that", r.outputs[0].name(), r.stats.Frames))
	return fmt.Errorf("%w; %w", cause, saved)
}

func timed(total *time.Duration, work func() error) error {
	start := time.Now()
	err := work()
	*total += time.Since(start)
	return err
}
