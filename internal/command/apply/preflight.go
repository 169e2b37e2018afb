package apply

import (
	"context"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file finds out, before a stream's output is opened, what the chain makes of the input. The choice of
// a codec depends on that, and so does the warning for an output without alpha.

// preflight plans the chain for frames from all over the run, since keyframes may bring transparency late. Where
// a plan cannot tell, it runs the chain on the first frame.
func (o *output) preflight(ctx context.Context, d outputFrames) (s ffmpeg.Result, err error) {
	r := o.run
	// A plan describes its result's alpha only if the result's format has one, and that format defaults to the input's.
	color := d.layouts[compute.Color]
	opaque := maps.Clone(d.layouts)
	opaque[compute.Color] = pixel.WithColor(compute.Layout{
		Size: color.Size, PixelAspect: color.PixelAspect, Format: compute.RGBA32F, Alpha: compute.Opaque,
	}, color)

	clocks := r.sampleClocks(d)
	s.Size, s.PixelAspect, s.Fields = color.Size, color.PixelAspect, d.info.YUV.Fields
	if result, ok := o.planned(d.layouts, clocks[0]); ok {
		s.Size, s.PixelAspect, s.Fields = result.Size, result.PixelAspect, result.YUV.Fields
	}
	addingAlpha := slices.DeleteFunc(slices.Clone(clocks), func(clock compute.Clock) bool {
		result, ok := o.planned(opaque, clock)
		return !ok || result.Alpha == compute.Opaque || d.info.Alpha == compute.DataAlpha
	})

	master := ffmpeg.IsMaster(o.Path, o.EncoderArgs)
	s.MayAddAlpha = len(addingAlpha) > 0
	switch {
	case s.MayAddAlpha:
		err = o.tryChain(ctx, d, spread(addingAlpha, 3), &s)
	case d.info.Format == compute.Gray && (master || o.kind != kind.Video):
		err = o.tryChain(ctx, d, spread(clocks, 3), &s)
	case master && media.MayBeTransparent(d.info.Layout) && !d.info.Still:
		err = o.tryChain(ctx, d, clocks[:1], &s)
	}
	if err != nil || !master || s.Transparent || !d.info.Still {
		return s, err
	}
	// A still's decoder has looked at its alpha. Of a sequence, a few files stand for the rest.
	s.Transparent = media.MayBeTransparent(d.info.Layout)
	if d.sequence.Numbers != nil && d.info.Alpha != compute.DataAlpha {
		s.Transparent, err = r.Stills.Transparent(ctx, d.sequence.Pattern, spread(d.sequence.Numbers, 5))
	}
	return s, err
}

// planned returns the layout of a frame's result. If there is none, the run itself reports why at that frame.
func (o *output) planned(layouts compute.Layouts, clock compute.Clock) (compute.Layout, bool) {
	plan, err := compute.Compile(o.chain.Build, layouts, compute.Options{Linear: o.run.Options.Linear, Clock: clock})
	if err != nil {
		return compute.Layout{}, false
	}
	return plan.Layouts(compute.Output)[compute.Color], true
}

// sampleClocks returns the clocks of the job's first frame, and of others up to the last.
func (r *runner) sampleClocks(d outputFrames) (clocks []compute.Clock) {
	const most = 64
	var positions []int
	n := min(d.jobFrames, most)
	for i := range n {
		positions = append(positions, i*(d.jobFrames-1)/max(n-1, 1))
	}
	// A pipe's length is unknown.
	for i := 0; n == 0 && i < 1<<20; i = max(2*i, 1) {
		positions = append(positions, i)
	}
	info := media.Info{Rate: d.info.Rate, Origin: d.info.Origin}
	for _, i := range positions {
		clocks = append(clocks, r.clockAt(d.first+i, media.Stamp{Number: d.firstNumber + i}, info))
	}
	return clocks
}

// tryChain runs the first frame at each clock, and notes in s whether a result is transparent or gains colour. It has
// a program of its own, so that the run's history is untouched.
func (o *output) tryChain(ctx context.Context, d outputFrames, at []compute.Clock, s *ffmpeg.Result) error {
	frames, err := o.run.trialFrames(ctx, d)
	if err != nil {
		return err
	}
	program, err := compute.Load(o.run.Device, o.chain.Build, o.run.Options)
	if err != nil {
		return err
	}
	defer program.Close()
	for _, clock := range at {
		program.Reset()
		program.SetClock(clock)
		result := compute.Frames{compute.Color: {Layout: compute.Layout{Format: compute.RGBA8}}}
		if err := program.Run(ctx, result, frames); err != nil {
			return err
		}
		s.Transparent = s.Transparent || media.IsTransparent(result[compute.Color])
		s.Colored = s.Colored || d.info.Format == compute.Gray && media.IsColored(result[compute.Color])
	}
	return nil
}

// trialFrames are the inputs' first. A plain frame stands in for an auxiliary input that can be read only once.
func (r *runner) trialFrames(ctx context.Context, d outputFrames) (compute.Frames, error) {
	files := r.Spec
	files.Report, files.Aux = func(string) {}, maps.Clone(r.Aux)
	maps.DeleteFunc(files.Aux, func(_, path string) bool { return kind.IsPipe(path) })
	if kind.IsPipe(files.In) {
		files.In = ""
	}
	frames, err := files.FirstFrames(ctx, r.Device, r.build)
	if err != nil {
		return nil, err
	}
	if d.pipe != nil {
		if first, ok := d.pipe.Peek(ctx); ok {
			first.Layout = d.layouts[compute.Color]
			frames[compute.Color] = first
		}
	}
	for name, l := range d.layouts {
		if _, read := frames[name]; !read {
			frames[name] = media.PlainFrame(l)
		}
	}
	return frames, nil
}

// spread returns up to so many of the items, evenly from the first to the last.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	some := make([]T, most)
	for i := range some {
		some[i] = items[i*(len(items)-1)/(most-1)]
	}
	return some
}
