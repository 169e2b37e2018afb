package apply

import (
	"maps"
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

// touched lists what the whole job reads and writes, whichever shard this is. An
// input that is one file gives one frame, unless it is known to be a stream. What
// can't be listed is left out, for the run itself to report.
func (r *runner) touched(in, out kind, stream bool) overwrite.Files {
	f := overwrite.Files{Read: slices.Clone(r.ChainFiles)}
	read := func(path string) (numbers []int) {
		if path == media.Stdio {
			f.Stdin = r.Stdin
			return nil
		}
		f.Read = append(f.Read, path)
		if r.inputKind(path) == sequence {
			pattern, _ := media.ParsePattern(path)
			found, _ := pattern.List()
			numbers, f.Read = found.Numbers, append(f.Read, found.Paths(found.Numbers)...)
		}
		return numbers
	}
	numbers := read(r.In)
	for _, name := range slices.Sorted(maps.Keys(r.Inputs)) {
		_, path := r.stills.Further(name, r.Inputs[name])
		read(path)
	}

	switch frames, _ := media.ParsePattern(r.Out); {
	case in == folder:
		found, _ := r.listFolder()
		for _, t := range found.tasks {
			f.Read, f.Written = append(f.Read, t.in), append(f.Written, t.out)
		}
	case out != sequence:
	case in == sequence:
		f.Written = frames.Paths(numbers)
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
