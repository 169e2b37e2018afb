package passes

import (
	"io/fs"
	"path/filepath"

	"github.com/vkfx/vkfx/internal/files/textfile"
)

// An origin is where the files that a chain names are read from.
type origin struct {
	files  fs.FS  // nil for the disk
	folder string // that a relative path starts from
}

// ParseFS is [Parse] for a chain whose tables and shaders are in a file system of your own, such as an embed.FS.
// Nothing is read from the disk, except by an effect of your own that declares its file with [File] and not [FileFS].
func ParseFS(files fs.FS, text string) (Chain, error) { return parseIn(origin{files: files}, text) }

// ParsePresetFS is [ParsePreset] likewise.
func ParsePresetFS(files fs.FS, text string) (*Preset, error) {
	return parsePreset(origin{files: files}, text)
}

// ReadPresetFS reads a preset's file from such a file system. Paths in it start from its folder there.
func ReadPresetFS(files fs.FS, name string) (*Preset, error) {
	text, err := textfile.ReadIn(files, name, maxPresetBytes)
	if err != nil {
		return nil, err
	}
	p := &Preset{Name: name}
	if err := p.parse(text, origin{files, filepath.Dir(name)}); err != nil {
		return nil, err
	}
	return p, nil
}
