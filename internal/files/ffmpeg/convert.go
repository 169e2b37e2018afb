package ffmpeg

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A frameConverter brings a frame into its stream's layout. It merges YUV with its alpha plane, and letterboxes or
// converts a frame whose size or colour differs from the first frame's.
type frameConverter struct {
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

// isAlike reports whether a frame can stand in a stream of another layout as it is.
func isAlike(a, b pixel.Layout) bool {
	return a.Size == b.Size && a.Format == b.Format && pixel.Bits(a) == pixel.Bits(b) && sameColor(a, b)
}

// letterboxSize is the size at which a frame keeps its aspect ratio inside a stream's. It is the stream's own size where
// the ratios are within 3%, as those of 704 and 720 pixels a line are.
func letterboxSize(size image.Point, aspect media.Ratio, in media.Info) image.Point {
	square := media.Ratio{Num: 1, Den: 1}
	if size == in.Size && !aspect.Known() {
		return size
	}
	shape := func(size image.Point, aspect media.Ratio) float64 {
		return cmp.Or(aspect, square).Value() * float64(size.X) / float64(size.Y)
	}
	// An even margin stays aligned with the chroma samples.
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

// reuseFrame gives f the layout l, and reallocates it only if its size or its format changes.
func reuseFrame(f *pixel.Frame, l pixel.Layout) {
	if f.Size != l.Size || f.Format != l.Format || pixel.Bits(f.Layout) != pixel.Bits(l) {
		*f = pixel.NewFrame(l)
	}
	f.Layout = l
}

func (r *frameConverter) read(from io.Reader, l pixel.Layout, alpha bool) error {
	reuseFrame(&r.stored, l)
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
func (r *frameConverter) draw(ctx context.Context, dst pixel.Frame, size image.Point) (err error) {
	src := r.stored
	if r.alpha != nil {
		if src, err = r.merge(ctx); err != nil {
			return err
		}
	}
	dst.Nits = pixel.Nits{}
	if size == dst.Size && isAlike(src.Layout, dst.Layout) {
		return dst.CopyFrom(src)
	}
	reuseFrame(&r.canvas, dst.Layout)
	if size != r.size {
		r.size = size
		fillBlack(r.canvas)
	}
	if err := r.scaler.Convert(ctx, centerCrop(r.canvas, size), src); err != nil {
		return err
	}
	return dst.CopyFrom(r.canvas)
}

// merge returns the stored YUV as RGB, with its alpha.
func (r *frameConverter) merge(ctx context.Context) (pixel.Frame, error) {
	reuseFrame(&r.merged, withAlpha(r.stored.Layout))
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
		a := binary.LittleEndian.Uint16(r.alpha[i:])
		binary.LittleEndian.PutUint16(pix[4*i+6:], a<<(16-bits)|a>>(2*bits-16))
	}
	return r.merged, nil
}

// fillBlack fills a frame with black, which is transparent if the frame can be.
func fillBlack(f pixel.Frame) {
	_, black := pixel.ToSamples(f.Layout)
	if f.Alpha == pixel.Opaque {
		black[3] = 0xffff
	}
	channel, bytes, padding := 0, pixel.SampleBytes(f.Layout), pixel.Padding(f.Layout)
	for i, step := range pixel.Describe(f.Format).Steps {
		for at := range f.Planes[i].Pix {
			f.Planes[i].Pix[at] = byte(int(black[channel+at/bytes%step]) << padding >> (at % bytes * 8))
		}
		channel += step
	}
}

// centerCrop returns the centred part of a frame that has a size. It shares the frame's pixels.
func centerCrop(f pixel.Frame, size image.Point) pixel.Frame {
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

// An alphaSplitter makes planar YUV and a plane of alpha from RGBA. The colour is converted on the device, since
// ffmpeg's scaler brightens 16-bit RGB by 0.4% on the way.
type alphaSplitter struct {
	converter media.Converter
	layout    pixel.Layout // of the YUV, with no size

	yuv   pixel.Frame
	alpha []byte
}

// split returns planes that are valid until the next call. f has straight alpha.
func (a *alphaSplitter) split(ctx context.Context, f pixel.Frame) (yuv pixel.Frame, alpha []byte, err error) {
	l := a.layout
	l.Size, l.PixelAspect = f.Size, f.PixelAspect
	reuseFrame(&a.yuv, l)
	f.Alpha = pixel.DataAlpha // or it would be laid over black
	if err := a.converter.Convert(ctx, a.yuv, f); err != nil {
		return yuv, nil, err
	}

	a.alpha = a.alpha[:0]
	most := uint32(1)<<pixel.Bits(l) - 1
	for y := range f.Size.Y {
		row := f.Planes[0].Pix[y*f.Planes[0].Stride:]
		for x := range f.Size.X {
			if f.Format == pixel.RGBA8 {
				a.alpha = append(a.alpha, row[4*x+3])
			} else {
				full := uint32(binary.LittleEndian.Uint16(row[8*x+6:]))
				a.alpha = binary.LittleEndian.AppendUint16(a.alpha, uint16((full*most+0x7fff)/0xffff))
			}
		}
	}
	return a.yuv, a.alpha, nil
}
