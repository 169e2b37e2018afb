package compute

import (
	"errors"
	"fmt"
	"io"
)

// A Frame is a picture in the CPU's memory. Copying it shares the pixels.
type Frame struct {
	Layout
	Planes [3]Plane // as many as the format has
}

// A Plane is rows of samples, from the top.
type Plane struct {
	Pix    []byte
	Stride int // bytes from one row to the next
}

// Frames are a graph's inputs or outputs, by name.
type Frames map[string]Frame

// Color is the name of the input and the output that [Program.Process] uses.
const Color = "color"

// NewFrame returns a frame of zeroes with no padding. A wrong layout gives a
// frame with no pixels, which is refused where it is used.
func NewFrame(l Layout) Frame {
	if l.check() != nil {
		return Frame{Layout: l}
	}
	return frameIn(make([]byte, l.Bytes()), l, 1)
}

func frameIn(memory []byte, l Layout, block int) Frame {
	f := Frame{Layout: l}
	shapes, _ := l.planes(block)
	for i, s := range shapes {
		if s.rows > 0 {
			f.Planes[i] = Plane{memory[s.offset : s.offset+s.stride*s.rows], s.stride}
		}
	}
	return f
}

func (f Frame) check() error {
	if err := f.Layout.check(); err != nil {
		return err
	}
	shapes, _ := f.planes(1)
	for i, s := range shapes {
		if p := f.Planes[i]; s.rows > 0 && (p.Stride < s.width || p.Stride > len(p.Pix) && s.rows > 1 || len(p.Pix) < p.Stride*(s.rows-1)+s.width) {
			return fmt.Errorf("plane %d has %d bytes and a stride of %d, too few for %d rows of %d bytes", i, len(p.Pix), p.Stride, s.rows, s.width)
		}
	}
	return nil
}

// runs yields the frame's bytes in order without the padding: a plane at a time
// where there is none, and else a row at a time.
func (f Frame) runs(yield func([]byte) bool) {
	shapes, _ := f.planes(1)
	for i, s := range shapes {
		p := f.Planes[i]
		if s.rows > 0 && p.Stride == s.width {
			s.width, s.rows = s.width*s.rows, 1
		}
		for y := range s.rows {
			if !yield(p.Pix[y*p.Stride:][:s.width]) {
				return
			}
		}
	}
}

// ReadFull fills the frame from [Layout.Bytes] unpadded bytes. As with
// [io.ReadFull], the error is [io.EOF] only if none were read.
func (f Frame) ReadFull(r io.Reader) (read int, err error) {
	if err := f.check(); err != nil {
		return 0, err
	}
	for run := range f.runs {
		n, err := io.ReadFull(r, run)
		if read += n; errors.Is(err, io.EOF) && read > 0 {
			return read, io.ErrUnexpectedEOF
		} else if err != nil {
			return read, err
		}
	}
	return read, nil
}

// WriteTo writes the frame without its padding.
func (f Frame) WriteTo(w io.Writer) (written int64, err error) {
	if err := f.check(); err != nil {
		return 0, err
	}
	for run := range f.runs {
		n, err := w.Write(run)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	return written, nil
}

// CopyFrom copies the pixels of a frame of the same size and format.
func (f Frame) CopyFrom(src Frame) error {
	if err := errors.Join(f.check(), src.check()); err != nil {
		return err
	}
	if f.Size != src.Size || f.Format != src.Format || f.bits() != src.bits() {
		return fmt.Errorf("a %dx%d %v frame cannot be copied to a %dx%d %v one", src.Size.X, src.Size.Y, src.Format, f.Size.X, f.Size.Y, f.Format)
	}
	shapes, _ := f.planes(1)
	for i, s := range shapes {
		copyRows(f.Planes[i], src.Planes[i], s.width, s.rows)
	}
	return nil
}

func copyRows(dst, src Plane, width, rows int) {
	for y := range rows {
		copy(dst.Pix[y*dst.Stride:][:width], src.Pix[y*src.Stride:])
	}
}
