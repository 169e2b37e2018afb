// Package ffmpeg reads and writes video files through the ffmpeg and ffprobe
// programs. They get argument lists, never a shell, and every file's name with the
// file: protocol, so that no name is taken for an option or an address.
package ffmpeg

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

var errMissing = errors.New("video other than Y4M needs the ffmpeg and ffprobe programs: " +
	"install ffmpeg (Debian, Ubuntu: apt install ffmpeg)")

func fileURL(path string) string { return "file:" + path }

// A process is a running ffmpeg or ffprobe, and the errors that it has logged.
type process struct {
	cmd       *exec.Cmd
	kill      context.CancelFunc
	logged    chan struct{} // closed at the end of its log
	errors    []string      // the first few; safe to read once logged is closed
	unwritten bool          // whether any says that the output failed; likewise
	wait      func() error
	names     *strings.Replacer // turns the names in its errors into those that the user knows

	bytes      io.ReadCloser // for its standard input, if it reads a live source
	childsEnds []*os.File    // of its pipes, which are closed here once it has started
	owned      []io.Closer   // closed when it is stopped
}

// logging makes log lines carry their level.
func logging(level string) []string {
	return []string{"-hide_banner", "-loglevel", "repeat+level+" + level}
}

// command prepares a program.
func command(ctx context.Context, program, level string, args ...string) *process {
	ctx, kill := context.WithCancel(ctx)
	args = append(logging(level), args...)
	p := &process{cmd: exec.CommandContext(ctx, program, args...), kill: kill, logged: make(chan struct{})}
	p.names = strings.NewReplacer("file:", "")
	p.cmd.Env = append(p.cmd.Environ(), "AV_LOG_FORCE_NOCOLOR=1")
	return p
}

var errorLine = regexp.MustCompile(`^(?:\[[^\]]+\] )*\[(?:error|fatal|panic)\] (.+)`)

const keptErrors = 3

// start runs the program, and hands onLine each line of its log.
func (p *process) start(onLine func([]byte)) error {
	defer p.closeChildsEnds()
	log, err := p.cmd.StderrPipe()
	if err == nil && p.bytes != nil {
		p.cmd.Stdin, err = p.feedFrom(p.bytes)
	}
	if err == nil {
		started := make(chan error)
		go func() {
			// Linux sends Pdeathsig when the thread that started the program ends, so that thread must stay.
			if p.cmd.SysProcAttr != nil {
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
			}
			err := p.cmd.Start()
			started <- err
			if err == nil {
				p.readLog(log, onLine)
			}
		}()
		err = <-started
	}
	if errors.Is(err, exec.ErrNotFound) {
		return errMissing
	} else if err != nil {
		return err
	}
	p.wait = sync.OnceValue(func() error {
		<-p.logged
		defer p.kill()
		if err := p.cmd.Wait(); err != nil {
			return p.failure(err.Error())
		}
		return nil
	})
	return nil
}

func (p *process) readLog(log io.Reader, onLine func([]byte)) {
	defer close(p.logged)
	last := ""
	// A line longer than the buffer comes in parts.
	for lines := bufio.NewReaderSize(log, 64<<10); ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			break
		}
		if onLine != nil {
			onLine(line)
		} else if len(line) > 0 {
			last = string(line)
		}
		if !errorLine.Match(line) {
			continue
		}
		unwritten := !p.unwritten && writeFailure.Match(line)
		p.unwritten = p.unwritten || unwritten
		if unwritten || len(p.errors) < keptErrors {
			p.errors = append(p.errors, p.names.Replace(strings.TrimSpace(string(errorLine.FindSubmatch(line)[1]))))
		}
	}
	if len(p.errors) == 0 && last != "" {
		p.errors = []string{last}
	}
}

// failure gives the program's own reason, or else the fallback.
func (p *process) failure(fallback string) error {
	if state := p.cmd.ProcessState; len(p.errors) > 0 && state != nil && !state.Exited() {
		fallback += ", after: " + strings.Join(p.errors, "; ")
	} else if len(p.errors) > 0 {
		fallback = strings.Join(p.errors, "; ")
	}
	return fmt.Errorf("%s failed: %s", p.cmd.Args[0], fallback)
}

// stop kills the program if it is still running, and waits for it. p may be nil.
func (p *process) stop() {
	if p == nil {
		return
	}
	p.kill()
	if p.wait != nil {
		_ = p.wait() // it was killed, or its error has been reported
	}
	p.closeChildsEnds()
	for _, owned := range p.owned {
		_ = owned.Close() // nothing more is read or written
	}
	if p.bytes != nil {
		_ = p.bytes.Close()
	}
}

// output runs a program to its end.
func output(ctx context.Context, program string, args ...string) (string, error) {
	return command(ctx, program, "error", args...).output()
}

func (p *process) output() (string, error) {
	var out strings.Builder
	defer p.stop()
	p.cmd.Stdout = &out
	if err := p.start(nil); err != nil {
		return "", err
	}
	err := p.wait()
	return out.String(), err
}

var writeFailure = regexp.MustCompile(`Error (writing trailer|closing file)|av_interleaved_write_frame|No space left`)
