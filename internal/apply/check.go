package apply

import (
	"os"

	"github.com/vkfx/vkfx/internal/media"
	"github.com/vkfx/vkfx/internal/outfile"
)

// check refuses what cannot work, before anything is read.
func (r *runner) check(in, out kind) error {
	paths := []string{r.In}
	for name, path := range r.Inputs {
		_, path = r.stills.Further(name, path)
		paths = append(paths, path)
	}
	piped := 0
	for _, path := range paths {
		if path == media.Stdio {
			piped++
		}
		if r.overwrites(path) {
			return Usagef("%s is both an input and the output: write to another name", r.Out)
		}
	}
	switch {
	case piped > 1:
		return Usagef("only one input can be standard input")
	case in == folder && out != folder && (media.Exists(r.Out) || out != unknown):
		return Usagef("%s is a folder, so %s must be one too; for frames in order, name them as in frame_%%04d.png", r.In, r.Out)
	case in != folder && out == folder:
		return Usagef("%s is a folder: name a file in it", r.Out)
	case r.Shard.Count > 1 && in != folder && (in != sequence || out != sequence):
		return Usagef("--shard splits a folder, or a sequence that is written as a sequence")
	case len(r.EncoderArgs) > 0 && out != video && (out != unknown || in == folder):
		return Usagef("--encoder-args is for a video file, which %s is not", r.Out)
	case in != folder && (out == still || out == sequence || out == unknown && len(r.EncoderArgs) == 0):
		if err := media.CheckStillName(r.Out); err != nil {
			return Usagef("%v; a video's in .mp4, .mkv, .mov, .webm or .y4m; and raw frames need --raw", err)
		}
	}
	return nil
}

// overwrites reports whether writing the output would change the input at path.
func (r *runner) overwrites(path string) bool {
	stdin, _ := r.Stdin.(*os.File)
	stdout, _ := r.Stdout.(*os.File)
	read, written := stat(path, stdin), stat(r.Out, stdout)
	if read != nil && written != nil && os.SameFile(read, written) {
		return read.Mode().IsRegular() || read.IsDir()
	}
	outputs, ok := media.ParsePattern(r.Out)
	inputs, isSequence := media.ParsePattern(path)
	if !isSequence {
		numbers, _ := outputs.Numbers()
		return ok && containsFile(outputs, numbers, path)
	}
	numbers, _ := inputs.Numbers()
	for _, n := range numbers {
		if ok && outfile.Same(inputs.Path(n), outputs.Path(n)) {
			return true
		}
	}
	return !ok && containsFile(inputs, numbers, r.Out)
}

func containsFile(p media.Pattern, numbers []int, path string) bool {
	for _, n := range numbers {
		if outfile.Same(p.Path(n), path) {
			return true
		}
	}
	return false
}

// stat describes a path, or the file that the shell has put behind [media.Stdio].
// It is nil if there is none.
func stat(path string, stdio *os.File) os.FileInfo {
	info, _ := os.Stat(path)
	if path == media.Stdio {
		info, _ = stdio.Stat()
	}
	return info
}
