package apply

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// An output is one of a job's, under way.
type output struct {
	Output
	run     *runner
	port    string       // its name in the graph
	chain   passes.Chain // all that it gets
	kind    kind.Kind
	pattern media.Pattern // if it is a sequence
	stills  media.Stills

	sink    media.Sink
	retimer *retimer // nil unless frames are dropped or repeated
	size    image.Point
	written int
	lost    losses
}

func (r *runner) addOutputs() {
	r.Stills.KeepMetadata, r.Stills.KeepChannels = r.KeepMetadata, r.KeepChannels
	r.Stills.Mixed = slices.ContainsFunc(r.AuxNames(), func(name string) bool { return !passes.AuxInputNamed(name).IsData() })
	for i, spec := range r.Outputs {
		o := &output{Output: spec, run: r, port: compute.Color, chain: slices.Concat(r.Chain, spec.Effects), stills: r.Stills}
		if i > 0 {
			o.port = "also " + strconv.Itoa(i)
		}
		o.kind = kind.OfOutput(o.Path, o.Raw != nil, len(o.EncoderArgs) > 0)
		o.pattern, _ = media.ParsePattern(o.Path)
		o.stills.To, o.stills.Quality, o.stills.Bits, o.stills.Compression = o.To, o.Quality, o.Bits, o.Compression
		r.outputs = append(r.outputs, o)
	}
	r.Animate = r.writes(kind.Video) || r.writes(kind.Y4M) || r.writes(kind.Sequence)
}

// readStillsForOutputs has pictures read with what the outputs can hold of them.
func (r *runner) readStillsForOutputs(in kind.Kind) {
	for _, o := range r.outputs {
		// A pipe gets PNG only from a still, and else Y4M.
		if o.kind == kind.Still || o.kind == kind.Sequence || o.kind == kind.Pipe && in != kind.Sequence {
			o.stills = o.stills.For(o.Path)
		}
	}
	r.Stills = r.outputs[0].stills
	for _, o := range r.outputs {
		r.Stills = r.Stills.AlsoFor(o.stills)
	}
}

func (o *output) name() string { return media.OutputName(o.Path) }

// isEncoded reports whether the output is written by ffmpeg.
func (o *output) isEncoded() bool {
	return o.kind == kind.Video || o.kind == kind.Unknown && len(o.EncoderArgs) > 0
}

func (o *output) hasParts() bool { return o.isEncoded() && ffmpeg.WritesParts(o.Path, o.EncoderArgs) }

// mayRedact reports whether the chain works on part of the picture, as it does to hide a face.
func (o *output) mayRedact() bool { return o.chain.Has("within") }

// target returns where one of the output's files is written. Several outputs, and the parts of one, are staged, so that
// they appear together. A recording is not, since it must survive a failure and may be watched as it grows.
func (o *output) target(path string, live bool) (string, error) {
	if live || kind.IsPipe(path) || len(o.run.Outputs) == 1 && !o.hasParts() {
		return path, nil
	}
	return o.run.staging.Path(path)
}

// write gives the sink a frame of the input that is shown for an interval, as often as the output's rate asks.
func (o *output) write(ctx context.Context, f compute.Frame, stamp media.Stamp, shown interval) error {
	if o.retimer == nil {
		return o.writeOnce(ctx, f, stamp)
	}
	first, end := o.retimer.periods(shown)
	stamp.Owned = stamp.Owned && end == first+1
	for period := first; period < end; period++ {
		stamp.Time, stamp.Length, stamp.Number = period-o.retimer.zero, 0, int(period-o.retimer.firstNumbered)+1
		if err := o.writeOnce(ctx, f, stamp); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) writeOnce(ctx context.Context, f compute.Frame, stamp media.Stamp) error {
	o.written++
	if o.kind == kind.Sequence && o.hasFrame(stamp.Number) {
		return nil
	}
	return o.sink.Write(ctx, f, stamp)
}

// hasFrame reports whether a resumed run leaves a sequence's frame as it is.
func (o *output) hasFrame(number int) bool {
	return o.run.SkipExisting && media.LooksFinished(o.pattern.Path(number))
}

// checkSize refuses a frame that differs from the first, unless each has a file of its own.
func (o *output) checkSize(size image.Point, frame func() string) error {
	if o.kind != kind.Sequence && o.size != (image.Point{}) && size != o.size {
		return fmt.Errorf("%s gives %dx%d after frames of %dx%d, but %s has one size: add scale=width=%[4]d:height=%[5]d",
			frame(), size.X, size.Y, o.size.X, o.size.Y, o.name())
	}
	o.size = size
	return nil
}

// commit completes every output, and then warns of their losses.
func (r *runner) commit(ctx context.Context) error {
	err := timed(&r.stats.Encode, func() error {
		for _, o := range r.outputs {
			if err := o.commit(ctx); err != nil {
				return err
			}
		}
		// Only now are the names of a playlist's segments known.
		return r.staging.Commit(func(paths []string) error { return r.checkFiles(r.filesRead(), [][]string{paths}) })
	})
	for _, o := range r.outputs {
		if err == nil {
			o.warnOfLosses()
		}
	}
	return err
}

func (o *output) commit(ctx context.Context) error {
	switch {
	case o.sink == nil:
		return nil
	case o.written == 0 && o.kind != kind.Sequence:
		return fmt.Errorf("%s gets no frame at %v frames a second", o.name(), o.Rate)
	}
	return o.sink.Commit(ctx)
}

// discard abandons the outputs that have not been committed.
func (r *runner) discard(ctx context.Context) {
	for _, o := range r.outputs {
		if o.sink != nil {
			o.sink.Discard(ctx)
		}
	}
}
