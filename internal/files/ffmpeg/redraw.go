package ffmpeg

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"math"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A redrawer brings a frame into its stream's layout. It merges YUV with its alpha plane, and letterboxes or converts
// a frame whose size or colour differs from the first frame's.
type redrawer struct {
	toRGB, scaler media.Converter

	stored, merged, canvas pixel.Frame
	alpha                  []byte
	size                   image.Point // of the picture on the canvas
}

// withAlpha is the layout that holds YUV frames like l and their alpha.
func withAlpha(l pixel.Layout) pixel.Layout {
	l.Format = pixel.RGBA8
	if l.YUV.Bits > 8 {
		l.Format = pixel.RGBA16
	}
	l.YUV = pixel.YUV{Matrix: l.YUV.Matrix, FullRange: l.YUV.FullRange, Fields: l.YUV.Fields}
	return l
}

// fitted is the size at which a frame keeps its shape inside a stream's. It is the stream's
// own where the shapes are within 3%, as 704 and 720 pixels of one line are.
func fitted(size image.Point, aspect media.Ratio, in media.Info) image.Point {
	square := media.Ratio{Num: 1, Den: 1}
	if size == in.Size && !aspect.Known() {
		return size
	}
	shape := func(size image.Point, aspect media.Ratio) float64 {
		return cmp.Or(aspect, square).Value() * float64(size.X) / float64(size.Y)
	}
	// An even margin keeps to the rows and columns of chroma.
	part := func(side int, share float64) int {
		return max(side-2*int(math.Round(float64(side)*(1-share)/2)), 1)
	}
	switch wider := shape(size, aspect) / shape(in.Size, in.Aspect); {
	case wider > 1.03:
		return image.Pt(in.Size.X, part(in.Size.Y, 1/wider))
	case wider < 1/1.03:
		return image.Pt(part(in.Size.X, wider), in.Size.Y)
	}
	return in.Size
}

// keep makes f a frame of layout l, with the memory that it has if that fits.
func keep(f *pixel.Frame, l pixel.Layout) {
	if f.Size != l.Size {
		*f = pixel.NewFrame(l)
	}
	f.Layout = l
}

func (r *redrawer) read(from io.Reader, l pixel.Layout, alpha bool) error {
	keep(&r.stored, l)
	if _, err := r.stored.ReadFull(from); err != nil || !alpha {
		return err
	}
	if length := len(r.stored.Planes[0].Pix); len(r.alpha) != length {
		r.alpha = make([]byte, length)
	}
	_, err := io.ReadFull(from, r.alpha)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// draw puts the frame that was read in the middle of dst, at a size, on black.
func (r *redrawer) draw(ctx context.Context, dst pixel.Frame, size image.Point) (err error) {
	src := r.stored
	if r.alpha != nil {
		if src, err = r.merge(ctx); err != nil {
			return err
		}
	}
	dst.Nits = pixel.Nits{}
	if src.Size == dst.Size && size == dst.Size && sameColor(src.Layout, dst.Layout) {
		return dst.CopyFrom(src)
	}
	keep(&r.canvas, dst.Layout)
	if size != r.size {
		r.size = size
		blacken(r.canvas)
	}
	if err := r.scaler.Convert(ctx, middle(r.canvas, size), src); err != nil {
		return err
	}
	return dst.CopyFrom(r.canvas)
}

// merge returns the stored YUV as RGB, with its alpha.
func (r *redrawer) merge(ctx context.Context) (pixel.Frame, error) {
	keep(&r.merged, withAlpha(r.stored.Layout))
	if err := r.toRGB.Convert(ctx, r.merged, r.stored); err != nil {
		return r.merged, err
	}
	pix, bits := r.merged.Planes[0].Pix, pixel.Bits(r.stored.Layout)
	if bits == 8 {
		for i, a := range r.alpha {
			pix[4*i+3] = a
		}
		return r.merged, nil
	}
	for i := 0; i < len(r.alpha); i += 2 {
		a := int(r.alpha[i]) | int(r.alpha[i+1])<<8
		a = a<<(16-bits) | a>>(2*bits-16)
		pix[4*i+6], pix[4*i+7] = byte(a), byte(a>>8)
	}
	return r.merged, nil
}

// blacken fills a frame with black, which is transparent if the frame can be.
func blacken(f pixel.Frame) {
	_, black := pixel.ToSamples(f.Layout)
	if f.Alpha == pixel.Opaque {
		black[3] = 0xffff
	}
	channel, bytes := 0, pixel.SampleBytes(f.Layout)
	for i, step := range pixel.Describe(f.Format).Steps {
		for at := range f.Planes[i].Pix {
			f.Planes[i].Pix[at] = byte(int(black[channel+at/bytes%step]) >> (at % bytes * 8))
		}
		channel += step
	}
}

// middle is the part of a frame that has a size.
func middle(f pixel.Frame, size image.Point) pixel.Frame {
	info, corner := pixel.Describe(f.Format), f.Size.Sub(size).Div(2)
	// Interlaced chroma repeats every four rows.
	corner.X, corner.Y = corner.X&^1, corner.Y&^1
	if f.YUV.Fields != pixel.Progressive {
		corner.Y &^= 3
	}
	for i, step := range info.Steps {
		at := corner
		if i > 0 {
			at = image.Pt(at.X>>info.Shift.X, at.Y>>info.Shift.Y)
		}
		f.Planes[i].Pix = f.Planes[i].Pix[at.Y*f.Planes[i].Stride+at.X*step*pixel.SampleBytes(f.Layout):]
	}
	f.YUV.Matrix, f.Size = f.Matrix(), size
	return f
}
