package apply

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

// This file decides what becomes of outputs that exist: they are kept, made again, or replaced on consent.

// errDone ends a run whose outputs all turn out to be complete.
var errDone = errors.New("the output is complete")

// dropOutputs leaves those that are complete out of the run, and returns [errDone] if that is all of them.
func (r *runner) dropOutputs(isComplete func(*output) bool) error {
	if r.outputs = slices.DeleteFunc(r.outputs, isComplete); len(r.outputs) == 0 {
		return errDone
	}
	return nil
}

// isDone reports whether an output that is one file is to be left as it is, as far as the file alone can tell.
func (o *output) isDone() bool {
	return o.run.SkipExisting && o.kind != kind.Sequence && !kind.IsPipe(o.Path) && media.LooksFinished(o.Path)
}

// needsCounting reports whether the output's frames must be counted to tell that it is complete. Raw frames and Y4M are
// written in place, and the mark that says they are unfinished does not survive every file system or copy.
func (o *output) needsCounting() bool {
	return (o.kind == kind.Raw || o.kind == kind.Y4M) && !kind.IsPipe(o.run.In)
}

// hasAllFrames reports whether an output that was left by an earlier run has so many frames of a layout.
func (o *output) hasAllFrames(ctx context.Context, l compute.Layout, frames int) bool {
	if o.kind == kind.Y4M {
		return !media.Y4MLacksFrames(ctx, o.Path, frames)
	}
	info, err := os.Stat(o.Path)
	return err == nil && info.Size() >= int64(frames)*int64(l.Bytes())
}

// confirm has the user agree before any of the files is replaced. A resumed run replaces only what is unfinished.
func (r *runner) confirm(ctx context.Context, paths []string) error {
	if r.Confirm == nil || r.SkipExisting || len(paths) == 0 {
		return nil
	}
	return r.Confirm(ctx, paths)
}

// confirmFiles confirms the outputs that are not sequences, whose frames depend on the input.
func (r *runner) confirmFiles(ctx context.Context) error {
	var paths []string
	for _, o := range r.outputs {
		if o.kind != kind.Sequence && o.Path != media.Stdio {
			paths = append(paths, o.Path)
		}
		if _, numbered := media.ParsePattern(o.Path); numbered && o.hasParts() {
			paths = append(paths, o.existingFrames(-1, math.MaxInt)...)
		}
	}
	return r.confirm(ctx, paths)
}

// confirmFrames confirms the files of sequences that a stream's positions from first to end would be written to.
func (r *runner) confirmFrames(ctx context.Context, info media.Info, first, end int) error {
	var paths []string
	for _, o := range r.outputs {
		switch {
		case o.kind != kind.Sequence || r.Confirm == nil:
		case o.retimes(info):
			paths = append(paths, o.existingFrames(0, math.MaxInt)...)
		default:
			paths = append(paths, o.existingFrames(first, end)...)
		}
	}
	return r.confirm(ctx, paths)
}

// confirmNumbers is confirmFrames for a sequence's frames.
func (r *runner) confirmNumbers(ctx context.Context, numbers []int) error {
	var paths []string
	for _, o := range r.outputs {
		switch {
		case o.kind != kind.Sequence:
		case o.retimes(media.Info{}):
			paths = append(paths, o.existingFrames(0, math.MaxInt)...)
		default:
			paths = append(paths, o.pattern.Paths(numbers)...)
		}
	}
	return r.confirm(ctx, paths)
}

// existingFrames lists the output's numbered files after one number, up to another.
func (o *output) existingFrames(after, last int) []string {
	found, _ := media.ListSequence(o.Path) // a folder that is missing holds nothing to replace
	return o.pattern.Paths(slices.DeleteFunc(found.Numbers, func(n int) bool { return n <= after || n > last }))
}
