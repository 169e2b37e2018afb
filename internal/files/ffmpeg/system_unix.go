//go:build unix

package ffmpeg

import (
	"io"
	"os"
	"syscall"
)

// newPipe returns a pair of sockets. Large frames cost much less processor time through them than through a pipe.
func newPipe() (read, write *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	for _, end := range ends {
		syscall.CloseOnExec(end)
		// The system may grant less, which only costs time.
		_ = syscall.SetsockoptInt(end, syscall.SOL_SOCKET, syscall.SO_SNDBUF, pipeBytes)
	}
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), nil
}

// A sidePipe is a program's second input, which is its descriptor 3.
type sidePipe struct{}

func newSidePipe() sidePipe { return sidePipe{} }

func (sidePipe) args() []string { return pipeInput("pipe:3") }

// attach has the program read bytes through the pipe, once it starts.
func (sidePipe) attach(p *process, bytes io.ReadCloser) error {
	end, err := p.feedFrom(bytes)
	p.cmd.ExtraFiles = []*os.File{end}
	return err
}
