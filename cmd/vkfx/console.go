package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/vkfx/vkfx/internal/apply"
)

// A console shares standard error between messages and, on a terminal, a progress bar.
type console struct {
	lock     sync.Mutex
	w        io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
	left     int // frames, of a total that may be an estimate
}

func newConsole(w io.Writer) *console {
	file, ok := w.(*os.File)
	return &console{w: w, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

func (c *console) report(message string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear() // a terminal that fails has nowhere to be reported
	}
	report(c.w, message)
}

func (c *console) Start(total int) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.terminal {
		return
	}
	if total == 0 {
		total = -1
	}
	c.left, c.bar = total, progressbar.NewOptions(total,
		progressbar.OptionSetWriter(c.w), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetWidth(24),
		progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("frames"))
}

func (c *console) Advance() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.bar != nil && c.left != 0 {
		c.left--
		_ = c.bar.Add(1)
	}
}

func (c *console) finish() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.bar != nil {
		_ = c.bar.Exit()
		fmt.Fprintln(c.w)
		c.bar = nil
	}
}

func (c *console) printStats(s apply.Stats) {
	limit := "device"
	if s.Decode > max(s.Device, s.Encode) {
		limit = "decode"
	} else if s.Encode > s.Device {
		limit = "encode"
	}
	fmt.Fprintf(c.w, "%d frames in %.2f s (%.1f frames/s); busy: decode %.2f s, device %.2f s, encode %.2f s; the limit was %s\n",
		s.Frames, s.Wall.Seconds(), float64(s.Frames)/s.Wall.Seconds(), s.Decode.Seconds(), s.Device.Seconds(), s.Encode.Seconds(), limit)
}
