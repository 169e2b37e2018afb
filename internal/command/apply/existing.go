package apply

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

// This file decides what becomes of outputs that exist: they are left, made again, or replaced if the user agrees.

// errDone ends a run whose output turns out to be complete.
var errDone = errors.New("the output is complete")

// isDone reports whether an output that is one file is to be left as it is, as far as the file alone can tell.
func (r *runner) isDone() bool {
	return r.SkipExisting && !kind.IsPipe(r.Out) && media.LooksFinished(r.Out)
}

// needsCounting reports whether the output's frames must be counted to tell that it is complete. Raw frames and Y4M are
// written in place, and the mark that says they are unfinished does not survive every file system or copy.
func (r *runner) needsCounting() bool {
	return (r.out == kind.Raw || r.out == kind.Y4M) && !kind.IsPipe(r.In)
}

// hasAllFrames reports whether an output that was left by an earlier run has so many frames of a layout.
func (r *runner) hasAllFrames(ctx context.Context, l compute.Layout, frames int) bool {
	if r.out == kind.Y4M {
		return !media.Y4MLacksFrames(ctx, r.Out, frames)
	}
	info, err := os.Stat(r.Out)
	return err == nil && info.Size() >= int64(frames)*int64(l.Bytes())
}

// confirm has the user agree before any of the files is replaced. A resumed run replaces only what is unfinished.
func (r *runner) confirm(ctx context.Context, outputs ...string) error {
	if r.Confirm == nil || r.SkipExisting {
		return nil
	}
	return r.Confirm(ctx, outputs)
}

// confirmFrames confirms the files of a sequence that a stream's positions from first to end would be written to.
func (r *runner) confirmFrames(ctx context.Context, first, end int) error {
	if r.Confirm == nil {
		return nil
	}
	found, _ := media.ListSequence(r.Out) // a folder that is missing holds nothing to replace
	numbers := slices.DeleteFunc(found.Numbers, func(n int) bool { return n <= first || n > end })
	return r.confirm(ctx, r.outFrames.Paths(numbers)...)
}
