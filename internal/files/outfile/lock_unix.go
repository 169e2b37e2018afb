//go:build unix

package outfile

import (
	"os"
)

// hold locks a file until release, whatever other descriptors of it are closed. Where the
// file system has no locks, nothing is swept either.
func hold(path string) (release func()) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return func() {}
	}
	_ = lock(file, true)
	return func() { _ = file.Close() }
}

func removeUnlocked(path string) {
	if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		defer file.Close()
		if lock(file, false) == nil {
			removeHidden(path)
		}
	}
}
