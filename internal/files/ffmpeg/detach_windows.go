package ffmpeg

import "syscall"

// detached puts a program in a process group of its own, where the console's Ctrl-C does not reach it.
var detached = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
