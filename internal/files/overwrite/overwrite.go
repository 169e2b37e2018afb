// Package overwrite keeps a run from writing a file that it reads. A command
// lists both kinds of file, and checks them before it writes or makes anything.
package overwrite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
)

// ErrRefused is wrapped by every error of this package. It is the command line's fault.
var ErrRefused = errors.New("write to another name")

// Files are all that a run reads and writes. Neither they nor their folders need
// exist yet. A folder stands for itself, not for what it holds. An empty path is
// skipped, and "-" is a name like any other.
type Files struct {
	Read, Written []string

	// Each is nil unless the run uses it. It counts if the shell has put a file behind it.
	Stdin  io.Reader
	Stdout io.Writer

	Output string // what an error calls a written file; the default is "the output"
}

// Check refuses a run that would write a file that it reads, by any spelling or
// link. It changes nothing on disk, and its time is in proportion to the paths.
func (f Files) Check() error {
	var find finder
	read := make(map[place]string, len(f.Read))
	for at, name := range find.places(f.Read, f.Stdin, "standard input") {
		read[at] = cmp.Or(read[at], name)
	}
	for at, name := range find.places(f.Written, f.Stdout, "standard output") {
		input, ok := read[at]
		if !ok {
			continue
		}
		if input != name {
			name = fmt.Sprintf("%s, which is read as %s,", name, input)
		}
		return fmt.Errorf("%s is both an input and %s: %w", name, cmp.Or(f.Output, "the output"), ErrRefused)
	}
	return nil
}

// CheckApart refuses outputs of which two would write one file. Each is given as the files that it writes.
func CheckApart(outputs [][]string) error {
	if len(outputs) < 2 {
		return nil
	}
	var find finder
	writer := map[place]int{}
	for i, paths := range outputs {
		for at, name := range find.places(paths, nil, "") {
			if other, taken := writer[at]; taken && other != i {
				return fmt.Errorf("%s is named for two outputs: %w", name, ErrRefused)
			}
			writer[at] = i
		}
	}
	return nil
}

// Endless stands in for the frames of a sequence that is written from 1 on, with
// no known end. It lists those that could be one of the paths read: the frames
// whose names are taken, as by a link, and those that such a path leads to.
func Endless(frames media.Pattern, read []string) []string {
	var find finder
	numbers := map[int]bool{}
	note := func(name string) {
		if n, ok := frames.Number(name); ok && n >= 1 {
			numbers[n] = true
		}
	}
	if folder := find.folder(frames.Folder()); folder.missing == "" {
		entries, _ := os.ReadDir(folder.existing) // if it can't be listed, the names read still count
		for _, e := range entries {
			note(e.Name())
		}
	}
	for at, path := range find.places(read, nil, "") {
		note(filepath.Base(cmp.Or(at.missing, path)))
	}
	return frames.Paths(slices.Sorted(maps.Keys(numbers)))
}
