package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/printable"
)

// A console shares standard error between messages and, on a terminal, a progress bar.
type console struct {
	lock        sync.Mutex
	w           io.Writer
	bar         *progressbar.ProgressBar
	done, total int // frames; the total may be an estimate, or -1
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
	if !isTerminal(c.w) {
		return
	}
	c.total = cmp.Or(total, -1)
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

func (c *console) printStats(s apply.Stats) {
	limit := "device"
	if s.Decode > max(s.Device, s.Encode) {
		limit = "decode"
	} else if s.Encode > s.Device {
		limit = "encode"
	}
	fmt.Fprintf(c.w, "%d frames in %.2f s (%.1f frames/s); busy: decode %.2f s, device %.2f s, encode %.2f s; "+
		"the limit was %s\n", s.Frames, s.Wall.Seconds(), float64(s.Frames)/s.Wall.Seconds(),
		s.Decode.Seconds(), s.Device.Seconds(), s.Encode.Seconds(), limit)
}

// A confirmFlag has a command ask before it replaces files, when someone is there to answer.
type confirmFlag struct {
	cmd *cobra.Command
	yes bool
}

func (f *confirmFlag) add(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "replace files without asking; vkfx asks only on a terminal")
}

// asks is false in a script, whose standard input is not a terminal.
func (f *confirmFlag) asks() bool { return !f.yes && isTerminal(f.cmd.InOrStdin()) }

// confirm asks once for all of the outputs that exist, and fails unless the answer is yes.
func (f *confirmFlag) confirm(ctx context.Context, outputs []string) error {
	if !f.asks() {
		return nil
	}
	existing := slices.DeleteFunc(slices.Clone(outputs), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	})
	if len(existing) == 0 {
		return nil
	}
	files := existing[0]
	if len(existing) > 1 {
		files = fmt.Sprintf("%d files, from %s to %s", len(existing), existing[0], existing[len(existing)-1])
	}
	stderr := f.cmd.ErrOrStderr()
	fmt.Fprintf(stderr, "vkfx: replace %s? [y/N] ", printable.Line(files))

	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(f.cmd.InOrStdin()).ReadString('\n') // no line is a no
		answer <- line
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(stderr)
		return ctx.Err()
	case line := <-answer:
		if !strings.HasSuffix(line, "\n") {
			fmt.Fprintln(stderr)
		}
		if word := strings.ToLower(strings.TrimSpace(line)); word == "y" || word == "yes" {
			return nil
		}
	}
	return fmt.Errorf("%s: not replaced; name another output, or add -y", files)
}
