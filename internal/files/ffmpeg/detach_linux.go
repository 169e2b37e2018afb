package ffmpeg

import (
	"os/exec"
	"syscall"
)

// detach puts a program in a process group of its own, where the terminal's Ctrl-C does not reach it. It still
// dies if vkfx is killed.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
