package media

import (
	"context"
	"os"

	"github.com/vkfx/vkfx/internal/files/outfile"
)

// LooksFinished reports whether an output is there for a resumed run to leave. An empty file is what a crash
// or a render farm's placeholder leaves, and a stream says if it was interrupted.
func LooksFinished(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !outfile.IsUnfinished(path))
}

// Y4MLacksFrames reports whether a file is Y4M with fewer whole frames than it should have.
func Y4MLacksFrames(ctx context.Context, path string, frames int) bool {
	in, err := OpenInput(ctx, path, nil)
	if err != nil {
		return false
	}
	defer in.Close()
	if !in.IsY4M() {
		return false
	}
	source, err := NewY4MSource(in)
	if err != nil {
		return true
	}
	whole, _, err := source.(*RawSource).walk(frames)
	return err == nil && whole < frames
}
