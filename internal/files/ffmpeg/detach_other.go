//go:build unix && !linux

package ffmpeg

import (
	"os/exec"
	"syscall"
)

// detach puts a program in a process group of its own, where the terminal's Ctrl-C does not reach it.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
