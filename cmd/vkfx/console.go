package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/printable"
)

// A console shares standard error between messages and, on a terminal, a progress bar.
type console struct {
	lock        sync.Mutex
	w           io.Writer
	bar         *progressbar.ProgressBar
	done, total int            // frames; the total may be an estimate, or -1
	lines       *progressLines // nil without --json
}

func newConsole(w io.Writer) *console { return &console{w: w} }

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (c *console) report(message string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear() // a terminal that fails has nowhere to be reported
	}
	fmt.Fprintln(c.w, "vkfx:", printable.Line(message))
}

func (c *console) Start(total int) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.total = cmp.Or(total, -1); !isTerminal(c.w) {
		return
	}
	c.bar = progressbar.NewOptions(c.total,
		progressbar.OptionSetWriter(c.w), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetWidth(24),
		progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("frames"),
		progressbar.OptionSetSpinnerChangeInterval(0)) // or a goroutine of its own would draw over messages
}

func (c *console) Advance() {
	c.lock.Lock()
	defer c.lock.Unlock()
	// The last step waits for finish, since a full bar takes no more.
	c.done++
	if c.lines != nil {
		c.lines.advance(c.done, max(c.total, 0))
	}
	if c.bar != nil && (c.done < c.total || c.total < 0) {
		_ = c.bar.Add(1)
	}
}

// finish leaves the bar at the true count, or wipes it to make way for an error.
func (c *console) finish(succeeded bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.bar == nil {
		return
	}
	if succeeded && c.done > 0 {
		c.bar.ChangeMax(c.done)
		_ = c.bar.Finish()
		fmt.Fprintln(c.w)
	} else {
		_ = c.bar.Clear()
		_ = c.bar.Exit()
	}
	c.bar = nil
}

// limitOf names the part of a job that was busy for longest.
func limitOf(s apply.Stats) string {
	switch {
	case s.Decode > max(s.Device, s.Encode):
		return "decode"
	case s.Encode > s.Device:
		return "encode"
	}
	return "device"
}

func (c *console) printStats(s apply.Stats) {
	line := fmt.Sprintf("%d frames in %.2f s (%.1f frames/s); busy: decode %.2f s, device %.2f s, encode %.2f s; "+
		"the limit was %s", s.Frames, s.Wall.Seconds(), float64(s.Frames)/s.Wall.Seconds(),
		s.Decode.Seconds(), s.Device.Seconds(), s.Encode.Seconds(), limitOf(s))
	if s.Decoder != "" {
		line += "; decoder " + s.Decoder
	}
	if s.Encoders != nil {
		line += "; encoder " + strings.Join(s.Encoders, ", ")
	}
	fmt.Fprintln(c.w, printable.Line(line))
}
