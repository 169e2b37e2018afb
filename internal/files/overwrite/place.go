package overwrite

import (
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A place is where a path leads once its folders have been made. Two paths name
// one file exactly if their places are equal.
type place struct {
	id      fileID // of the file, or else of the last folder on the way that exists
	missing string // the names below that folder, cleaned
}

// A fileID is the same for all of a file's hard links.
type fileID struct{ volume, index uint64 }

// streamModes are the kinds of file in which a write replaces nothing, so that one terminal, socket or null device may
// be both an input and the output.
const streamModes = fs.ModeNamedPipe | fs.ModeSocket | fs.ModeCharDevice

// A route is a place, with a path from which to resolve further names.
type route struct {
	place
	existing string // a path that opens the file with that id
	mode     fs.FileMode
}

// A finder follows paths. It remembers folders, which most paths share.
type finder struct {
	folders map[string]route
	links   int // followed for the current path
}

const maxLinks = 64 // more than any system follows

// places yields the place and name of each path, and of stdio if that is a file.
func (f *finder) places(paths []string, stdio any, stdioName string) iter.Seq2[place, string] {
	return func(yield func(place, string) bool) {
		for _, path := range paths {
			if path == "" {
				continue
			}
			f.links = 0
			if r := f.follow(path); r.mode&streamModes == 0 && !yield(r.place, path) {
				return
			}
		}
		if file, ok := stdio.(*os.File); ok {
			if id, mode, ok := identifyOpen(file); ok && mode&streamModes == 0 {
				yield(place{id: id}, stdioName)
			}
		}
	}
}

// follow leaves to the system as much of a path as exists, because a link such as
// /dev/stdin leads to a file that its text need not name.
func (f *finder) follow(path string) route {
	if runtime.GOOS == "windows" {
		path = filepath.Clean(path) // there, ".." goes by the spelling and not by links
	}
	if id, mode, ok := identify(path); ok {
		return route{place{id: id}, path, mode}
	}
	const separator = string(filepath.Separator)
	dir, name := filepath.Split(strings.TrimRight(path, separator))
	if name == "" || dir == "" && name == "." {
		return route{place: place{missing: path}} // a root that is out of reach
	}
	parent := f.folder(dir)
	if parent.missing != "" {
		return parent.below(name)
	}
	// Join would cancel "link/.." before the link is followed.
	dir = strings.TrimRight(parent.existing, separator) + separator
	if id, mode, ok := identify(dir + name); ok {
		return route{place{id: id}, dir + name, mode}
	}
	target, err := os.Readlink(dir + name)
	if err != nil || f.links == maxLinks {
		return parent.below(name)
	}
	f.links++
	if !filepath.IsAbs(target) {
		target = dir + target
	}
	return f.follow(target)
}

func (f *finder) folder(path string) route {
	path = cmp.Or(path, ".")
	r, known := f.folders[path]
	if known {
		return r
	}
	if f.folders == nil {
		f.folders = map[string]route{}
	}
	// A walk that was cut short says nothing of where a shorter one would end.
	r = f.follow(path)
	if f.links < maxLinks {
		f.folders[path] = r
	}
	return r
}

// below appends a name that does not exist yet, and so cannot be a link.
func (r route) below(name string) route {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		name = strings.ToLower(name) // their usual file systems ignore case
	}
	if r.missing = filepath.Join(r.missing, name); r.missing == "." {
		r.missing = ""
	}
	return r
}
