// Package media moves frames between files and memory: stills, numbered
// sequences, and raw and Y4M streams. Package ffmpeg adds other video.
package media

import (
	"context"
	"errors"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
)

// Stdio is the name of standard input or output.
const Stdio = "-"

// Info describes a stream of frames.
type Info struct {
	pixel.Layout
	Frames int   // 0 if unknown; it may be an estimate
	Rate   Ratio // frames a second
	Aspect Ratio // a pixel's width over its height

	// TimeBase is the seconds in one unit of Stamp.Time. If it is unknown, so are
	// the times, and frames follow each other at Rate.
	TimeBase Ratio
	Start    int64 // the first frame's time

	Y4M    []string // a Y4M header's fields
	Origin Origin   // the first frame's, if they are stills
	Still  bool     // whether they are
	Signal Signal   // what an output's frames were converted to
}

// LayoutWithAspect is the frames' layout, with their pixels' aspect.
func (i Info) LayoutWithAspect() pixel.Layout {
	i.PixelAspect = i.Aspect.pixels()
	return i.Layout
}

// AspectOf is the aspect to write for frames that were made from these.
func (i Info) AspectOf(l pixel.Layout) Ratio {
	switch {
	case l.PixelAspect == i.Aspect.pixels():
		return i.Aspect
	case l.PixelAspect == 0:
		return Ratio{1, 1}
	}
	return RatioNear(float64(l.PixelAspect))
}

// origin is that of the frame with a stamp.
func (i Info) origin(s Stamp) Origin {
	if s.Origin != nil {
		return *s.Origin
	}
	o := originOf(i.Aspect)
	o.Mastering, o.stored = i.Origin.Mastering, i.Layout
	return o
}

// ErrBits is wrapped by the error for a depth that an output's format lacks.
var ErrBits = errors.New("--bits")

// A Stamp is a frame's timestamp and metadata, which travel with it from its source to its sink.
type Stamp struct {
	Time   int64
	Length int64   // in the same unit, of a last frame; else 0
	Number int     // in a sequence, and else counted from 1
	Y4M    string  // a Y4M frame header's fields
	Origin *Origin // of a still
	Owned  bool    // whether the frame is unpadded and the sink's to keep, which spares a copy

	// Surface, if it is set, holds the pixels in place of the frame. A source's is the caller's to release.
	Surface surface.Surface
}

// A Source reads frames in order.
type Source interface {
	Info() Info

	// Read fills f, which has the source's size and format, or returns io.EOF. It may change
	// f.YUV, but for its bits, to say what this frame's samples mean.
	Read(ctx context.Context, f *pixel.Frame) (Stamp, error)
	Close()
}

// A Sink writes frames in order. Nothing is created before the first.
type Sink interface {
	// Layout is the format in which it wants its frames. The size is theirs.
	Layout() pixel.Layout
	Write(ctx context.Context, f pixel.Frame, s Stamp) error

	// Commit completes the output. Discard abandons it, unless Commit has been called.
	Commit(ctx context.Context) error
	Discard(ctx context.Context)
}

// A Converter changes the format, the colour and the size of frames. This package and its neighbours use no GPU, so
// the commands supply one. It keeps a pipeline for the last pair of layouts, so each use should have its own.
type Converter interface {
	Convert(ctx context.Context, dst, src pixel.Frame) error
	Close()
}

// YUVLayout is the layout in which frames like l become video: their own if they
// are planar YUV, and else 4:2:0 of 8 bits, or of 10 if they have more. A matrix that
// players lack is not kept.
func YUVLayout(l pixel.Layout) pixel.Layout {
	if l.YUV.Matrix >= pixel.YCgCo {
		l.YUV.Matrix = pixel.ByHeight
	}
	yuv := pixel.YUV{Matrix: l.YUV.Matrix, FullRange: l.YUV.FullRange, Fields: l.YUV.Fields}
	switch l.Format {
	case pixel.NV12, pixel.P010:
		l.Format = pixel.YUV420
	case pixel.Gray, pixel.YUV420, pixel.YUV422, pixel.YUV444:
	case pixel.RGBA16:
		yuv.Bits = 10
		fallthrough
	default:
		l = pixel.WithColor(pixel.Layout{Format: pixel.YUV420, YUV: yuv}, l)
	}
	return l
}
