package pixel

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

// Layouts are the layouts of a graph's inputs or outputs, by name.
type Layouts map[string]Layout

// Color is the name of the main input and output.
const Color = "color"

// Content is what an input's values are. It decides which channels of a file are read, and how they are shown.
type Content uint8

// The kinds of content, which package compute documents.
const (
	ColorContent Content = iota
	DepthContent
	MaskContent
	MotionContent
	SignedContent
)

// NewFrame returns a frame of zeroes with no padding. A wrong layout gives a
// frame with no pixels, which is refused where it is used.
func NewFrame(l Layout) Frame {
	if Check(l) != nil {
		return Frame{Layout: l}
	}
	return FrameIn(make([]byte, l.Bytes()), l, 1)
}

// FrameIn lays a frame over memory, with rows padded to a multiple of block pixels.
func FrameIn(memory []byte, l Layout, block int) Frame {
	f := Frame{Layout: l}
	shapes, _ := Planes(l, block)
	for i, s := range shapes {
		if s.Rows > 0 {
			f.Planes[i] = Plane{memory[s.Offset : s.Offset+s.Stride*s.Rows], s.Stride}
		}
	}
	return f
}

// CheckFrame refuses a frame whose layout is wrong, or whose planes are too short for it.
func CheckFrame(f Frame) error {
	if err := Check(f.Layout); err != nil {
		return err
	}
	shapes, _ := Planes(f.Layout, 1)
	for i, s := range shapes {
		p := f.Planes[i]
		badStride := p.Stride < s.Width || p.Stride > len(p.Pix) && s.Rows > 1
		if s.Rows > 0 && (badStride || len(p.Pix) < p.Stride*(s.Rows-1)+s.Width) {
			return fmt.Errorf("plane %d has %d bytes and a stride of %d, too few for %d rows of %d bytes",
				i, len(p.Pix), p.Stride, s.Rows, s.Width)
		}
	}
	return nil
}

// runs yields the frame's bytes in order without the padding: a plane at a time
// where there is none, and else a row at a time.
func (f Frame) runs(yield func([]byte) bool) {
	shapes, _ := Planes(f.Layout, 1)
	for i, s := range shapes {
		p := f.Planes[i]
		if s.Rows > 0 && p.Stride == s.Width {
			s.Width, s.Rows = s.Width*s.Rows, 1
		}
		for y := range s.Rows {
			if !yield(p.Pix[y*p.Stride:][:s.Width]) {
				return
			}
		}
	}
}

// ReadFull fills the frame from [Layout.Bytes] unpadded bytes. As with
// [io.ReadFull], the error is [io.EOF] only if none were read.
func (f Frame) ReadFull(r io.Reader) (read int, err error) {
	if err := CheckFrame(f); err != nil {
		return 0, err
	}
	for run := range f.runs {
		n, err := io.ReadFull(r, run)
		read += n
		if errors.Is(err, io.EOF) && read > 0 {
			return read, io.ErrUnexpectedEOF
		} else if err != nil {
			return read, err
		}
	}
	return read, nil
}

// WriteTo writes the frame without its padding.
func (f Frame) WriteTo(w io.Writer) (written int64, err error) {
	if err := CheckFrame(f); err != nil {
		return 0, err
	}
	for run := range f.runs {
		n, err := w.Write(run)
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// CopyFrom copies the pixels of a frame of the same size and format.
func (f Frame) CopyFrom(src Frame) error {
	if err := errors.Join(CheckFrame(f), CheckFrame(src)); err != nil {
		return err
	}
	if f.Size != src.Size || f.Format != src.Format || Bits(f.Layout) != Bits(src.Layout) {
		return fmt.Errorf("a %dx%d %v frame cannot be copied to a %dx%d %v one",
			src.Size.X, src.Size.Y, src.Format, f.Size.X, f.Size.Y, f.Format)
	}
	shapes, _ := Planes(f.Layout, 1)
	for i, s := range shapes {
		CopyRows(f.Planes[i], src.Planes[i], s.Width, s.Rows)
	}
	return nil
}

// CopyRows copies so many rows of width bytes.
func CopyRows(dst, src Plane, width, rows int) {
	for y := range rows {
		copy(dst.Pix[y*dst.Stride:][:width], src.Pix[y*src.Stride:])
	}
}
