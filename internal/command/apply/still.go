package apply

import (
	"context"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

func (r *runner) stillLayout(path string, picture media.Still) compute.Layout {
	return r.Stills.Layout(path, r.Override(picture.Layout), picture.Origin)
}

func (r *runner) runStill(ctx context.Context, picture media.Still) error {
	if r.Shard.Count > 1 {
		return errNoShards
	}
	if _, _, err := r.span(timeline{1, func(int) int { return 1 }, func(int) float64 { return 0 }}); err != nil {
		return err
	}
	if r.out == kind.Sequence {
		pattern, _ := media.ParsePattern(r.Out)
		path := pattern.Path(1)
		if pattern.MayBeText() {
			r.out, path = kind.Still, r.Out
		}
		if r.out == kind.Still && r.isDone() {
			return nil
		}
		if err := r.confirm(ctx, path); err != nil {
			return err
		}
	}
	if err := r.openAux(ctx, nil); err != nil {
		return err
	}
	layouts, err := r.inputLayouts(picture)
	if err != nil {
		return err
	}
	r.stats.Frames, r.stats.Decode = 1, time.Since(r.started)
	write := func() error { return r.Stills.Write(ctx, r.Out, picture) }
	layout := r.stillLayout(r.Out, picture)
	switch r.out {
	case kind.Still:
	case kind.Pipe:
		if err := r.checkStills("a PNG on a pipe"); err != nil {
			return err
		}
		write = func() error { return r.pipeStill(ctx, picture) }
	default:
		transparent := func(context.Context) (bool, error) { return media.MayBeTransparent(r.Override(picture.Layout)), nil }
		d := outputFrames{info: picture.Info(), layouts: layouts, firstNumber: 1, frames: 1, sampledTransparent: transparent}
		sink, err := r.sink(ctx, d)
		if err != nil {
			return err
		}
		defer sink.Discard(ctx)
		r.checkStillForAlpha(picture)
		layout, write = sink.Layout(), func() error {
			if err := sink.Write(ctx, picture.Frame, media.Stamp{Number: 1, Origin: &picture.Origin}); err != nil {
				return err
			}
			return sink.Commit(ctx)
		}
	}
	dst := compute.Frames{compute.Color: {Layout: layout}}
	if err := timed(&r.stats.Device, func() error { return r.program.Run(ctx, dst, r.frames(picture)) }); err != nil {
		return err
	}
	picture.Frame = dst[compute.Color]
	picture.Origin = r.carryChannels(r.InName(), picture.Origin, picture.Layout)
	return timed(&r.stats.Encode, write)
}

func (r *runner) pipeStill(ctx context.Context, picture media.Still) error {
	if r.Out == media.Stdio {
		return r.Stills.Encode(ctx, "standard output", r.Stdout, picture)
	}
	file, err := outfile.Create(r.Out)
	if err != nil {
		return err
	}
	defer file.Discard()
	return r.Stills.Encode(ctx, r.Out, file, picture)
}
