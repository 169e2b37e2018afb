package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// follow resolves symlinks as opening path would. Unlike filepath.EvalSymlinks
// it accepts a last link whose target is yet to be made. It stops at a link to
// an open descriptor, such as /dev/stdout: whoever holds that descriptor would
// not see a file renamed over it.
func follow(path string) (target string, descriptor bool, err error) {
	const maxLinks = 40 // as in Linux
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return path, true, nil
		}
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, false, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", false, err
		}
		if !filepath.IsAbs(path) {
			// Join would cancel "link/.." before the link is resolved.
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", false, syscall.ELOOP
}
