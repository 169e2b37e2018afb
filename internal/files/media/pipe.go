package media

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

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

// openFile stops waiting for a FIFO's other end when its context is done.
func openFile(ctx context.Context, path string, flag int) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return os.OpenFile(path, flag, 0o666)
	}
	var file *os.File
	opened := make(chan error)
	go func() {
		var err error
		file, err = os.OpenFile(path, flag, 0o666)
		select {
		case opened <- err:
		case <-ctx.Done():
			file.Close()
		}
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

const pipeBuffer = 1 << 20

// A read or write of a pipe cannot be interrupted, and the mapped memory under it
// cannot be freed meanwhile. So Input and rawSink leave a pipe to a goroutine with
// a buffer of its own, and stop waiting for it when their context is done.

// An Input is a file or pipe that is read from start to end.
type Input struct {
	*bufio.Reader
	Name   string
	Length int64 // 0 if unknown

	file    *os.File
	source  io.Closer // of a pipe that is not a file
	pipe    *io.PipeReader
	watched bool

	live     bool        // whether it can be read only once
	writer   *pipeWriter // of the pipe
	stayOpen func() bool // stops the end of the job from closing the pipe
}

// A pipeWriter passes what arrives to an input's pipe. It is locked for as long as some of that is still unread.
type pipeWriter struct {
	sync.Mutex
	pipe *io.PipeWriter
}

func (f *pipeWriter) Write(p []byte) (int, error) {
	f.Lock()
	defer f.Unlock()
	return f.pipe.Write(p)
}

// waitUntilRead gives the writer a moment, and then waits for the reader to take what has arrived.
func (f *pipeWriter) waitUntilRead() {
	time.Sleep(gracePeriod)
	f.Lock()
	defer f.Unlock()
}

// Record reports whether the input is live: a pipe, whose frames cannot be read again. If so, the end of ctx no longer
// cuts it off at once, and what has arrived by a moment later can still be read.
func (in *Input) Record(ctx context.Context) bool {
	if !in.live || !in.stayOpen() {
		return false
	}
	context.AfterFunc(ctx, func() {
		// The first wait is for what has been taken from the system's pipe, and the second for what was still in it.
		in.writer.waitUntilRead()
		in.writer.waitUntilRead()
		in.writer.pipe.CloseWithError(ctx.Err())
	})
	return true
}

// OpenInput opens a path, or stdin for [Stdio].
func OpenInput(ctx context.Context, path string, stdin io.Reader) (*Input, error) {
	in, r := &Input{Name: InputName(path)}, stdin
	if path != Stdio {
		file, err := openFile(ctx, path, os.O_RDONLY)
		if err != nil {
			return nil, Named(path, err)
		}
		in.file, r = file, file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.Reader, in.Length = bufio.NewReaderSize(file, maxHeader), info.Size()
			return in, nil
		}
	}
	in.readPipe(ctx, r)
	return in, nil
}

// NewInput reads bytes that arrive once, as from a pipe, and closes them when it is closed.
func NewInput(ctx context.Context, name string, bytes io.ReadCloser) *Input {
	in := &Input{Name: name, source: bytes}
	in.readPipe(ctx, bytes)
	return in
}

func (in *Input) readPipe(ctx context.Context, r io.Reader) {
	pr, pw := io.Pipe()
	in.writer, in.live = &pipeWriter{pipe: pw}, !isRegular(r)
	go func() {
		_, err := io.CopyBuffer(in.writer, struct{ io.Reader }{r}, make([]byte, pipeBuffer))
		pw.CloseWithError(err)
	}()
	in.Reader, in.pipe = bufio.NewReaderSize(pr, maxHeader), pr
	in.stayOpen = context.AfterFunc(ctx, in.Close)
}

// isRegular reports whether a shell has put a file behind standard input.
func isRegular(r io.Reader) bool {
	file, isFile := r.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// watch also closes a pipe when the first cancellable context that a read is given is done.
func (in *Input) watch(ctx context.Context) {
	if in.pipe != nil && !in.watched && ctx.Done() != nil {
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
	if in.source != nil {
		_ = in.source.Close() // it is only read
	}
}

// A rawSink writes uncompressed frames in place, and keeps those that are whole whatever happens later.
type rawSink struct {
	path   string
	stdout io.Writer
	layout pixel.Layout

	buffer  *bufio.Writer
	file    *os.File
	regular *os.File // the file, or stdout, if it can be cut back
	whole   int64    // its length up to the end of the last whole frame

	pipe   *io.PipeWriter
	copied chan error
}

// NewRawSink writes headerless frames to a path, or to stdout for [Stdio].
func NewRawSink(path string, stdout io.Writer, l pixel.Layout) Sink {
	return &rawSink{path: path, stdout: stdout, layout: l}
}

func (o *rawSink) Layout() pixel.Layout { return o.layout }

func (o *rawSink) Write(ctx context.Context, f pixel.Frame, _ Stamp) error {
	return o.writeFrame(ctx, "", f)
}

func (o *rawSink) open(ctx context.Context) (err error) {
	w := o.stdout
	if o.path != Stdio {
		// Write-only, so that a FIFO's reader leaving is an error.
		if o.file, err = openFile(ctx, o.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC); err != nil {
			return Named(o.path, err)
		}
		w = o.file
		outfile.MarkUnfinished(o.path, true)
	}
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
			o.buffer = bufio.NewWriterSize(file, 64<<10)
			if info.Mode().IsRegular() {
				o.regular, o.whole = file, info.Size() // a shell's >> leaves what was there
			}
			return nil
		}
	}
	pr, pw := io.Pipe()
	o.buffer, o.pipe, o.copied = bufio.NewWriterSize(pw, 64<<10), pw, make(chan error, 1)
	go func() {
		_, err := io.CopyBuffer(struct{ io.Writer }{w}, pr, make([]byte, pipeBuffer))
		pr.CloseWithError(err)
		o.copied <- err
	}()
	// After a signal, a reader that keeps up still gets the rest of the current frame.
	context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, func() { _ = pw.Close() }) })
	return nil
}

const gracePeriod = 300 * time.Millisecond

// writeFrame opens the output if this is its first frame. If the write fails, a file is truncated to its whole frames.
func (o *rawSink) writeFrame(ctx context.Context, header string, f pixel.Frame) error {
	if o.buffer == nil {
		if err := o.open(ctx); err != nil {
			return err
		}
	}
	_, _ = o.buffer.WriteString(header) // the writer keeps an error for the next call
	n, err := f.WriteTo(o.buffer)
	if err = cmp.Or(err, o.buffer.Flush()); err != nil {
		if o.regular != nil {
			_ = o.regular.Truncate(o.whole) // err is the cause
		}
		return Named(OutputName(o.path), err)
	}
	o.whole += int64(len(header)) + n
	return nil
}

func (o *rawSink) Commit(ctx context.Context) error {
	named := o.file != nil
	err := o.close(ctx)
	if err == nil && named {
		outfile.MarkUnfinished(o.path, false)
	}
	return err
}

func (o *rawSink) close(ctx context.Context) (err error) {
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
	o.pipe, o.file = nil, nil
	return Named(OutputName(o.path), err)
}

// Discard removes a file that holds no frame, and lets a pipe's reader take those that it has been given.
func (o *rawSink) Discard(ctx context.Context) {
	// A link, such as /dev/stdout, is not this program's to remove.
	if info, err := os.Lstat(o.path); o.file != nil && o.whole == 0 && err == nil && info.Mode().IsRegular() {
		defer func() { _ = os.Remove(o.path) }()
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
		defer cancel()
	}
	_ = o.close(ctx)
}
