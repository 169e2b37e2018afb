package ffmpeg

import "syscall"

// detached puts a program in a process group of its own, where the terminal's Ctrl-C does not reach it. It still
// dies if vkfx is killed.
var detached = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
