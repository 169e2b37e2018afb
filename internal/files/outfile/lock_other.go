//go:build unix && !linux

package outfile

import (
	"os"

	"golang.org/x/sys/unix"
)

func lock(file *os.File, wait bool) error {
	if wait {
		return unix.Flock(int(file.Fd()), unix.LOCK_EX)
	}
	return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
}
