// Package kind tells from a path what sort of input or output it names.
package kind

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A Kind is a sort of input or output.
type Kind uint8

// The kinds.
const (
	Unknown Kind = iota // the content decides
	Still
	Sequence
	Folder
	Raw
	Y4M
	Video
	Pipe // an output that gets PNG for a still, and Y4M otherwise
)

// ofName goes by the name alone. With --raw, any name that it does not recognize is raw.
func ofName(path string, raw bool) Kind {
	_, numbered := media.ParsePattern(path)
	switch {
	case media.IsStillName(path) && numbered:
		return Sequence
	case media.IsStillName(path):
		return Still
	case strings.EqualFold(filepath.Ext(path), ".y4m"):
		return Y4M
	case ffmpeg.IsVideoName(path):
		return Video
	case raw:
		return Raw
	}
	return Unknown
}

// OfInput returns the kind of a path that is read. raw says whether --raw was given.
func OfInput(path string, raw bool) Kind {
	k := ofName(path, raw)
	switch info, err := os.Stat(path); {
	case media.IsURL(path) && k != Raw:
		return Unknown
	case path == media.Stdio || err != nil:
	case info.IsDir():
		return Folder
	case k == Sequence:
		return Still // a file really has that name
	}
	return k
}

// OfOutput returns the kind of a path that is written. encoded says whether --encoder-args was given.
func OfOutput(path string, raw, encoded bool) Kind {
	if media.IsURL(path) || encoded && IsPipe(path) && !isFolder(path) {
		return Video
	}
	k := ofName(path, raw)
	if format, _ := imagefile.FormatOf(path); format == imagefile.HEIC || format == imagefile.AVIF {
		k = Unknown // only ffmpeg writes these
	}
	endsInSlash := path != "" && os.IsPathSeparator(path[len(path)-1])
	switch {
	case path == media.Stdio && k == Unknown:
		return Pipe
	case path != media.Stdio && (endsInSlash || isFolder(path)):
		return Folder
	case k == Unknown && IsPipe(path):
		return Pipe // a FIFO, or the null device
	}
	return k
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != media.Stdio && err == nil && info.IsDir()
}

// IsPipe reports whether a path names something other than a regular file, which can be read only once.
func IsPipe(path string) bool {
	info, err := os.Stat(path)
	return path == media.Stdio || media.IsURL(path) || err == nil && !info.Mode().IsRegular()
}
