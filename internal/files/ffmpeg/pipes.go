package ffmpeg

import (
	"io"
	"os"
)

// This file connects a program to vkfx.

// pipeBytes is the buffer that a pipe is asked to have.
const pipeBytes = 4 << 20

// stdout returns what the program writes. It must be called before the program starts.
func (p *process) stdout() (*os.File, error) {
	read, write, err := newPipe()
	if err == nil {
		p.cmd.Stdout, p.childsEnds, p.owned = write, append(p.childsEnds, write), append(p.owned, read)
	}
	return read, err
}

// stdin is stdout for what the program reads.
func (p *process) stdin() (*os.File, error) {
	read, write, err := newPipe()
	if err == nil {
		p.cmd.Stdin, p.childsEnds, p.owned = read, append(p.childsEnds, read), append(p.owned, write)
	}
	return write, err
}

// feedFrom returns the end of a pipe from which the program can read bytes. Unlike package exec, it never
// waits for them, so a silent source cannot keep the program from being stopped.
func (p *process) feedFrom(bytes io.ReadCloser) (*os.File, error) {
	p.owned = append(p.owned, bytes)
	read, write, err := newPipe()
	if err == nil {
		p.childsEnds = append(p.childsEnds, read)
		go pump(write, bytes)
	}
	return read, err
}

// pump closes both sides when either ends. Their owners report why.
func pump(to *os.File, from io.ReadCloser) {
	defer to.Close()
	_, _ = io.Copy(to, from)
	_ = from.Close()
}

func (p *process) closeChildsEnds() {
	for _, end := range p.childsEnds {
		end.Close()
	}
	p.childsEnds = nil
}

// An input is the original, as a program is given it: a file, or bytes on standard input.
type input struct {
	path  string
	bytes func() io.ReadCloser // from their start, for one program
}

// pipeInput forbids other protocols, so that a playlist on a pipe can open neither files nor the network.
func pipeInput(url string) []string { return []string{"-protocol_whitelist", "pipe", "-i", url} }

func (in input) args() []string {
	if in.bytes != nil {
		return pipeInput("pipe:0")
	}
	return []string{"-i", fileURL(in.path)}
}

// feeding returns p, whose arguments hold [input.args], with the input connected.
func (in input) feeding(p *process) *process {
	if in.bytes != nil {
		p.bytes = in.bytes()
	}
	return p
}
