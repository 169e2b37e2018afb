package apply

import (
	"cmp"
	"os"
	"slices"

	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

// check refuses what cannot work, before anything is read. If all is well, it removes the temporary files of killed runs.
func (r *runner) check(in kind.Kind) error {
	read, written := r.filesUsed(in, false)
	if err := cmp.Or(r.checkFiles(read, written), r.checkFlags(in)); err != nil {
		return err
	}
	outfile.Sweep(slices.Concat(written...), read.Read)
	return nil
}

func (r *runner) checkFlags(in kind.Kind) error {
	stdins := slices.DeleteFunc(r.Paths(), func(path string) bool { return path != media.Stdio })
	switch {
	case len(stdins) > 1:
		return usage.Errorf("only one input can be standard input")
	case r.Range.Unit != Everything && in == kind.Folder:
		return usage.Errorf("%s is a folder, whose pictures have no order: leave out --frames, --start and --end", r.In)
	case len(r.DecoderArgs) > 0 && (in == kind.Folder || in == kind.Sequence):
		return r.noDecoder()
	case r.Recursive && in != kind.Folder:
		return usage.Errorf("--recursive is for a folder, which %s is not", r.InName())
	}
	var names []string
	for _, o := range r.outputs {
		if err := o.checkFlags(in); err != nil {
			return err
		}
		names = append(names, o.Path)
	}
	if in == kind.Folder {
		return nil // its files' names decide
	}
	return r.checkKeptChannels(names)
}

func (o *output) checkFlags(in kind.Kind) error {
	r, out := o.run, o.kind
	switch {
	case in == kind.Folder && out != kind.Folder && (media.Exists(o.Path) || out != kind.Unknown):
		return usage.Errorf("%s is a folder, so %s must be one too; "+
			"for frames in order, name them as in frame_%%04d.png", r.In, o.name())
	case in != kind.Folder && out == kind.Folder:
		return usage.Errorf("%s is a folder: name a file in it", o.Path)
	case r.Shard.Count > 1 && (in == kind.Still || in == kind.Sequence && out != kind.Sequence):
		return errNoShards
	case len(o.EncoderArgs) > 0 && (!o.isEncoded() || in == kind.Folder):
		return usage.Errorf("--encoder-args is for a video file, which %s is not", o.name())
	case out == kind.Video && kind.IsPipe(o.Path) && !ffmpeg.NamesContainer(o.Path, o.EncoderArgs):
		return usage.Errorf(`%s needs a container: name one, as in --encoder-args "-f mpegts"`, o.name())
	case o.Bits != 0 && out == kind.Raw:
		return usage.Errorf("--raw says how many bits its frames have: leave --bits out")
	case in == kind.Folder || out == kind.Pipe:
		return nil
	case out == kind.Still || out == kind.Sequence || out == kind.Unknown && !o.isEncoded():
		if err := media.CheckStillName(o.Path); err != nil {
			return usage.Errorf("%v; a video's in .mp4, .mkv, .mov, .webm or .y4m; and raw frames need --raw", err)
		}
		return o.checkStills(o.Path)
	}
	return o.checkNoStills()
}

var errNoShards = usage.Errorf("--shard splits a folder, a video, or a sequence that is written as a sequence")

func (o *output) checkStills(paths ...string) error {
	if err := o.stills.CheckOutputs(paths...); err != nil {
		return usage.Errorf("%v", err)
	}
	return nil
}

func (r *runner) checkKeptChannels(paths []string) error {
	if r.ChannelsRequested && !slices.ContainsFunc(paths, media.IsEXRName) {
		return usage.Errorf("--keep-channels is for an EXR, which %s is not", media.OutputName(paths[0]))
	}
	return nil
}

// checkNoStills refuses the flags that only pictures have, for an output that is a stream.
func (o *output) checkNoStills() error {
	if o.Compression != "" {
		return usage.Errorf("--compression is for EXR, TIFF and PNG; a video file takes --encoder-args")
	}
	return nil
}

func (r *runner) noDecoder() error {
	return usage.Errorf("--decoder-args is for a video file, which %s is not", r.InName())
}

func (r *runner) filesRead() overwrite.Files {
	f := r.Files()
	f.Read = slices.Concat(r.ChainFiles, f.Read)
	return f
}

// filesUsed lists what the whole job reads, and what each output writes, whichever shard this is. An
// input that is one file gives one frame, unless it is known to be a stream. What
// can't be listed is left out, for the run itself to report.
func (r *runner) filesUsed(in kind.Kind, stream bool) (read overwrite.Files, written [][]string) {
	read = r.filesRead()
	var found listing
	if in == kind.Folder {
		found, _ = r.listFolder()
		for _, t := range found.tasks {
			read.Read = append(read.Read, t.in)
		}
	}
	for _, o := range r.outputs {
		var paths []string
		switch {
		case in == kind.Folder:
			paths = o.pathsOf(found.tasks)
		case o.kind != kind.Sequence:
		case stream || in == kind.Sequence && o.retimes(media.Info{}):
			paths = overwrite.Endless(o.pattern, slices.Concat(read.Read, r.otherPaths(o)))
		case in == kind.Sequence:
			frames, _ := media.ListSequence(r.In)
			paths = o.pattern.Paths(frames.Numbers)
		case !o.pattern.MayBeText():
			paths = []string{o.pattern.Path(1)}
		}
		if r.SkipExisting {
			paths = slices.DeleteFunc(paths, media.LooksFinished)
		}
		// OUT itself always counts: to name an input there is a mistake, even if all is skipped.
		if o.Path == media.Stdio {
			read.Stdout = r.Stdout
		} else {
			paths = slices.Insert(paths, 0, o.Path)
		}
		for _, name := range ffmpeg.PartNames(o.EncoderArgs) {
			paths = append(paths, *name)
		}
		written = append(written, paths)
	}
	return read, written
}

func (r *runner) otherPaths(o *output) (paths []string) {
	for _, other := range r.outputs {
		if other != o {
			paths = append(paths, other.Path)
		}
	}
	return paths
}

// checkFiles refuses a job that would write a file that it reads, or write one twice.
func (r *runner) checkFiles(files overwrite.Files, written [][]string) error {
	for _, o := range r.outputs {
		if kind.IsPipe(o.Path) && o.Path != os.DevNull && o.kind != kind.Folder && slices.Contains(r.otherPaths(o), o.Path) {
			return usage.Errorf("%s is named for two outputs", o.name())
		}
	}
	files.Written = slices.Concat(written...)
	return cmp.Or(files.Check(), overwrite.CheckApart(written))
}
