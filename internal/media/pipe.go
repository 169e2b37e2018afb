package media

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/vkfx/vkfx/compute"
)

// Named puts a file's name before an error, once.
func Named(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// A contextWriter stops a long encoding when its context is done.
type contextWriter struct {
	ctx context.Context
	io.Writer
}

func (w contextWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

const pipeBuffer = 1 << 20

// A read or write of a pipe cannot be interrupted, and the mapped memory under it
// cannot be freed meanwhile. So Input and Output leave a pipe to a goroutine with
// a buffer of its own, and stop waiting for it when their context is done.

// An Input is a file or pipe that is read from start to end.
type Input struct {
	*bufio.Reader
	Name   string
	Length int64 // 0 if unknown

	file    *os.File
	pipe    *io.PipeReader
	watched bool
}

// OpenInput opens a path, or stdin for [Stdio].
func OpenInput(ctx context.Context, path string, stdin io.Reader) (*Input, error) {
	in, r := &Input{Name: "standard input"}, stdin
	if path != Stdio {
		file, err := os.Open(path)
		if err != nil {
			return nil, Named(path, err)
		}
		in.Name, in.file, r = path, file, file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.Reader, in.Length = bufio.NewReaderSize(file, maxHeader), info.Size()
			return in, nil
		}
	}
	pr, pw := io.Pipe()
	go func() {
		_, err := io.CopyBuffer(pw, struct{ io.Reader }{r}, make([]byte, pipeBuffer))
		pw.CloseWithError(err)
	}()
	in.Reader, in.pipe = bufio.NewReaderSize(pr, maxHeader), pr
	context.AfterFunc(ctx, in.Close)
	return in, nil
}

// watch also ends the waiting with the context of the first frame's read.
func (in *Input) watch(ctx context.Context) {
	if in.pipe != nil && !in.watched {
		in.watched = true
		context.AfterFunc(ctx, in.Close)
	}
}

// Close may be called at any time, and more than once.
func (in *Input) Close() {
	if in.pipe != nil {
		_ = in.pipe.Close() // it never fails
	}
	if in.file != nil {
		in.file.Close()
	}
}

// An output is a stream that keeps its whole frames, whatever happens later.
type output struct {
	path   string
	stdout io.Writer

	*bufio.Writer
	file  *os.File
	whole int64 // bytes up to the end of the last whole frame

	pipe   *io.PipeWriter
	copied chan error
}

func (o *output) name() string {
	if o.path == Stdio {
		return "standard output"
	}
	return o.path
}

func (o *output) open(ctx context.Context) (err error) {
	w := o.stdout
	if o.path != Stdio {
		// Write-only, so that a FIFO's reader leaving is an error.
		if o.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return Named(o.path, err)
		}
		if info, err := o.file.Stat(); err == nil && info.Mode().IsRegular() {
			o.Writer = bufio.NewWriterSize(o.file, 64<<10)
			return nil
		}
		w = o.file
	}
	pr, pw := io.Pipe()
	o.Writer, o.pipe, o.copied = bufio.NewWriterSize(pw, 64<<10), pw, make(chan error, 1)
	go func() {
		_, err := io.CopyBuffer(struct{ io.Writer }{w}, pr, make([]byte, pipeBuffer))
		pr.CloseWithError(err)
		o.copied <- err
	}()
	// A reader that keeps up gets the rest of the frame in hand.
	context.AfterFunc(ctx, func() { time.AfterFunc(lastWords, func() { _ = pw.Close() }) })
	return nil
}

const lastWords = 300 * time.Millisecond

// frame writes a frame after the header bytes already buffered.
func (o *output) frame(header int, f compute.Frame) error {
	n, err := f.WriteTo(o.Writer)
	if err = cmp.Or(err, o.Flush()); err != nil {
		return Named(o.name(), err)
	}
	o.whole += int64(header) + n
	return nil
}

// Commit implements [Sink].
func (o *output) Commit(ctx context.Context) (err error) {
	if o.pipe != nil {
		_ = o.pipe.Close() // it never fails
		select {
		case err = <-o.copied:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if o.file != nil {
		err = cmp.Or(err, o.file.Close())
	}
	if o.pipe, o.file = nil, nil; err != nil {
		return Named(o.name(), err)
	}
	return nil
}

// Discard implements [Sink]. It cuts a file back to its whole frames, and lets a
// pipe's reader take those that it has been given.
func (o *output) Discard(ctx context.Context) {
	if o.file != nil && o.pipe == nil {
		_ = o.file.Truncate(o.whole) // the failure being reported is the cause
		if o.whole == 0 {
			defer func() { _ = os.Remove(o.path) }()
		}
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastWords)
		defer cancel()
	}
	_ = o.Commit(ctx)
}
