package apply

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

// check refuses what cannot work, before anything is read. If all is well, it removes the temporary files of killed runs.
func (r *runner) check(in kind.Kind) error {
	files := r.filesUsed(in, false)
	if err := cmp.Or(files.Check(), r.checkFlags(in, r.out)); err != nil {
		return err
	}
	outfile.Sweep(files.Written, files.Read)
	return nil
}

func (r *runner) checkFlags(in, out kind.Kind) error {
	stdins := slices.DeleteFunc(r.Paths(), func(path string) bool { return path != media.Stdio })
	switch {
	case len(stdins) > 1:
		return usage.Errorf("only one input can be standard input")
	case in == kind.Folder && out != kind.Folder && (media.Exists(r.Out) || out != kind.Unknown):
		return usage.Errorf("%s is a folder, so %s must be one too; "+
			"for frames in order, name them as in frame_%%04d.png", r.In, r.Out)
	case in != kind.Folder && out == kind.Folder:
		return usage.Errorf("%s is a folder: name a file in it", r.Out)
	case r.Shard.Count > 1 && (in == kind.Still || in == kind.Sequence && out != kind.Sequence):
		return errNoShards
	case r.Range.Unit != Everything && in == kind.Folder:
		return usage.Errorf("%s is a folder, whose pictures have no order: leave out --frames, --start and --end", r.In)
	case len(r.EncoderArgs) > 0 && out != kind.Video && (out != kind.Unknown || in == kind.Folder):
		return usage.Errorf("--encoder-args is for a video file, which %s is not", r.Out)
	case len(r.DecoderArgs) > 0 && (in == kind.Folder || in == kind.Sequence):
		return r.noDecoder()
	case r.Recursive && in != kind.Folder:
		return usage.Errorf("--recursive is for a folder, which %s is not", r.InName())
	case r.Bits != 0 && out == kind.Raw:
		return usage.Errorf("--raw says how many bits its frames have: leave --bits out")
	case in != kind.Folder && (out == kind.Still || out == kind.Sequence || out == kind.Unknown && len(r.EncoderArgs) == 0):
		if err := media.CheckStillName(r.Out); err != nil {
			return usage.Errorf("%v; a video's in .mp4, .mkv, .mov, .webm or .y4m; and raw frames need --raw", err)
		}
		return r.checkStills(r.Out)
	case in != kind.Folder && out != kind.Pipe:
		return r.checkNoStills()
	}
	return nil
}

var errNoShards = usage.Errorf("--shard splits a folder, a video, or a sequence that is written as a sequence")

func (r *runner) checkStills(outputs ...string) error {
	if err := r.Stills.CheckOutputs(outputs...); err != nil {
		return usage.Errorf("%v", err)
	}
	return r.checkKeptChannels(outputs...)
}

func (r *runner) checkKeptChannels(outputs ...string) error {
	if r.ChannelsRequested && !slices.ContainsFunc(outputs, media.IsEXRName) {
		return usage.Errorf("--keep-channels is for an EXR, which %s is not", outputs[0])
	}
	return nil
}

// checkNoStills refuses the flags that only pictures have, for an output that is a stream.
func (r *runner) checkNoStills() error {
	if r.Compression != "" {
		return usage.Errorf("--compression is for EXR, TIFF and PNG; a video file takes --encoder-args")
	}
	return r.checkKeptChannels(r.Out)
}

func (r *runner) noDecoder() error {
	return usage.Errorf("--decoder-args is for a video file, which %s is not", r.InName())
}

// filesUsed lists what the whole job reads and writes, whichever shard this is. An
// input that is one file gives one frame, unless it is known to be a stream. What
// can't be listed is left out, for the run itself to report.
func (r *runner) filesUsed(in kind.Kind, stream bool) overwrite.Files {
	f := r.Files()
	f.Read = slices.Concat(r.ChainFiles, f.Read)
	switch frames := r.outFrames; {
	case in == kind.Folder:
		found, _ := r.listFolder()
		for _, t := range found.tasks {
			f.Read, f.Written = append(f.Read, t.in), append(f.Written, t.out)
		}
	case r.out != kind.Sequence:
	case in == kind.Sequence:
		found, _ := media.ListSequence(r.In)
		f.Written = frames.Paths(found.Numbers)
	case stream:
		f.Written = overwrite.Endless(frames, f.Read)
	case !frames.MayBeText():
		f.Written = []string{frames.Path(1)}
	}
	if r.SkipExisting {
		f.Written = slices.DeleteFunc(f.Written, media.LooksFinished)
	}
	// OUT itself always counts: to name an input there is a mistake, even if all is skipped.
	if r.Out == media.Stdio {
		f.Stdout = r.Stdout
	} else {
		f.Written = slices.Insert(f.Written, 0, r.Out)
	}
	return f
}

// The rest of this file decides what becomes of outputs that exist: they are kept, made again, or replaced on consent.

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
