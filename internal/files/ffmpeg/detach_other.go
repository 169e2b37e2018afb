//go:build unix && !linux

package ffmpeg

import "syscall"

// detached puts a program in a process group of its own, where the terminal's Ctrl-C does not reach it.
var detached = &syscall.SysProcAttr{Setpgid: true}
