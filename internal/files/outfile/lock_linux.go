package outfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// lock takes one byte far past the end. Over SMB, a lock on the whole file would stop
// ffmpeg from writing it.
func lock(file *os.File, wait bool) error {
	command := unix.F_OFD_SETLK
	if wait {
		command = unix.F_OFD_SETLKW
	}
	return unix.FcntlFlock(file.Fd(), command, &unix.Flock_t{Type: unix.F_WRLCK, Start: 1 << 62, Len: 1})
}
