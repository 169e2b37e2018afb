package ffmpeg

import (
	"os/exec"
	"syscall"
)

// detach puts a program in a process group of its own, where the console's Ctrl-C does not reach it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
