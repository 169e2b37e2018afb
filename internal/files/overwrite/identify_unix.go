//go:build unix

package overwrite

import (
	"io/fs"
	"os"
	"syscall"
)

// identify follows links, and reports whether there is a file at their end.
func identify(path string) (fileID, fs.FileMode, bool) { return identity(os.Stat(path)) }

func identifyOpen(file *os.File) (fileID, fs.FileMode, bool) { return identity(file.Stat()) }

func identity(info fs.FileInfo, err error) (fileID, fs.FileMode, bool) {
	if err != nil {
		return fileID{}, 0, false
	}
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{uint64(stat.Dev), stat.Ino}, info.Mode(), true //nolint:unconvert // Dev is an int32 on macOS
}
