package apply

import (
	"maps"
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

// check refuses what cannot work, before anything is read. If all is well, it clears
// away what killed runs left.
func (r *runner) check(in, out kind) error {
	files := r.touched(in, out, false)
	if err := files.Check(); err != nil {
		return err
	}
	pipes := 0
	for _, path := range append(slices.Collect(maps.Values(r.Inputs)), r.In) {
		if path == media.Stdio {
			pipes++
		}
	}
	switch {
	case pipes > 1:
		return Usagef("only one input can be standard input")
	case in == folder && out != folder && (media.Exists(r.Out) || out != unknown):
		return Usagef("%s is a folder, so %s must be one too; for frames in order, name them as in frame_%%04d.png", r.In, r.Out)
	case in != folder && out == folder:
		return Usagef("%s is a folder: name a file in it", r.Out)
	case r.Shard.Count > 1 && (in == still || in == sequence && out != sequence):
		return errNoShards
	case r.Range.Unit != Everything && in == folder:
		return Usagef("%s is a folder, whose pictures have no order: leave out --frames, --start and --end", r.In)
	case len(r.EncoderArgs) > 0 && out != video && (out != unknown || in == folder):
		return Usagef("--encoder-args is for a video file, which %s is not", r.Out)
	case len(r.DecoderArgs) > 0 && (in == folder || in == sequence):
		return r.noDecoder()
	case r.Recursive && in != folder:
		return Usagef("--recursive is for a folder, which %s is not", r.inName())
	case r.Bits != 0 && out == raw:
		return Usagef("--raw says how many bits its frames have: leave --bits out")
	case in != folder && (out == still || out == sequence || out == unknown && len(r.EncoderArgs) == 0):
		if err := media.CheckStillName(r.Out); err != nil {
			return Usagef("%v; a video's in .mp4, .mkv, .mov, .webm or .y4m; and raw frames need --raw", err)
		}
		if err := r.checkStills(r.Out); err != nil {
			return err
		}
	case in != folder && out != piped:
		if err := r.checkNoStills(); err != nil {
			return err
		}
	}
	outfile.Sweep(files.Written, files.Read)
	return nil
}

var errNoShards = Usagef("--shard splits a folder, a video, or a sequence that is written as a sequence")

func (r *runner) checkStills(outputs ...string) error {
	if err := r.stills.CheckOutputs(outputs...); err != nil {
		return Usagef("%v", err)
	}
	if r.ChannelsRequested && !slices.ContainsFunc(outputs, media.IsEXRName) {
		return Usagef("--keep-channels is for an EXR, which %s is not", outputs[0])
	}
	return nil
}

// checkNoStills refuses the flags that only pictures have, for an output that is a stream.
func (r *runner) checkNoStills() error {
	switch {
	case r.Compression != "":
		return Usagef("--compression is for EXR, TIFF and PNG; a video file takes --encoder-args")
	case r.ChannelsRequested:
		return Usagef("--keep-channels is for an EXR, which %s is not", r.Out)
	}
	return nil
}

func (r *runner) noDecoder() error {
	return Usagef("--decoder-args is for a video file, which %s is not", r.inName())
}
