//go:build linux || darwin

package outfile

import "golang.org/x/sys/unix"

const markName = "user.vkfx.unfinished"

// MarkUnfinished sets or clears a mark beside the contents of a file that is written in place, as a stream is.
// A file system without extended attributes keeps no mark.
func MarkUnfinished(path string, unfinished bool) {
	if unfinished {
		_ = unix.Setxattr(path, markName, []byte("1"), 0)
	} else {
		_ = unix.Removexattr(path, markName)
	}
}

// IsUnfinished reports whether a file has that mark.
func IsUnfinished(path string) bool {
	_, err := unix.Getxattr(path, markName, nil)
	return err == nil
}
