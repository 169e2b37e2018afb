package apply

import (
	"slices"

	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

// touched lists what the whole job reads and writes, whichever shard this is. An
// input that is one file gives one frame, unless it is known to be a stream. What
// can't be listed is left out, for the run itself to report.
func (r *runner) touched(in kind.Kind, stream bool) overwrite.Files {
	f := r.Files()
	f.Read = slices.Concat(r.ChainFiles, f.Read)
	switch frames, _ := media.ParsePattern(r.Out); {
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
