package ffmpeg

import (
	"crypto/rand"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached puts a program in a process group of its own, where the console's Ctrl-C does not reach it.
var detached = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}

// newPipe asks for a large buffer, since the default of 4 KiB makes each frame take thousands of calls.
func newPipe() (read, write *os.File, err error) {
	var r, w windows.Handle
	if err := windows.CreatePipe(&r, &w, nil, pipeBytes); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(r), "pipe"), os.NewFile(uintptr(w), "pipe"), nil
}

// A sidePipe is a program's second input. Here it is a named pipe, since a child inherits only three descriptors.
type sidePipe struct{ name string }

func newSidePipe() sidePipe { return sidePipe{`\\.\pipe\vkfx-` + rand.Text()} }

func (s sidePipe) args() []string {
	return []string{"-protocol_whitelist", "file", "-i", fileURL(s.name)}
}

// attach has the program read bytes through the pipe, once it starts.
func (s sidePipe) attach(p *process, bytes io.ReadCloser) error {
	p.owned = append(p.owned, bytes)
	const mode = windows.PIPE_ACCESS_OUTBOUND | windows.FILE_FLAG_FIRST_PIPE_INSTANCE
	handle, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(s.name), mode, windows.PIPE_REJECT_REMOTE_CLIENTS,
		1, pipeBytes, 0, 0, nil)
	if err != nil {
		return err
	}
	go func() {
		_ = windows.ConnectNamedPipe(handle, nil) // it also fails if the program was first
		pump(os.NewFile(uintptr(handle), s.name), bytes)
	}()
	return nil
}
