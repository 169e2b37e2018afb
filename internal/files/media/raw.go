package media

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/compute"
)

// RawFormats are the formats of headerless frames, by FFmpeg's names.
var RawFormats = func() map[string]compute.Layout {
	all := map[string]compute.Layout{
		"rgba": {Format: compute.RGBA8}, "bgra": {Format: compute.BGRA8}, "rgb24": {Format: compute.RGB8},
		"rgba64le": {Format: compute.RGBA16}, "rgbaf16le": {Format: compute.RGBA16F}, "rgbaf32le": {Format: compute.RGBA32F},
		"nv12": {Format: compute.NV12},
	}
	planar := map[string]compute.Format{"gray": compute.Gray, "yuv420p": compute.YUV420, "yuv422p": compute.YUV422, "yuv444p": compute.YUV444}
	for name, format := range planar {
		// FFmpeg's grey is full range.
		yuv := compute.YUV{FullRange: format == compute.Gray}
		all[name] = compute.Layout{Format: format, YUV: yuv}
		for _, yuv.Bits = range []int{9, 10, 12, 14, 16} {
			all[fmt.Sprintf("%s%dle", name, yuv.Bits)] = compute.Layout{Format: format, YUV: yuv}
		}
	}
	return all
}()

type rawSource struct {
	*Input
	info Info
	read int
}

// NewRawSource reads headerless frames from in.
func NewRawSource(in *Input, l compute.Layout) Source {
	return &rawSource{Input: in, info: Info{Layout: l, Frames: int(in.Length / int64(l.Bytes()))}}
}

func (s *rawSource) Info() Info { return s.info }

func (s *rawSource) Read(ctx context.Context, f *compute.Frame) (Stamp, error) {
	s.watch(ctx)
	if _, err := s.Peek(1); errors.Is(err, io.EOF) {
		return Stamp{}, io.EOF
	}
	return s.samples(f, "; are --raw and --size right?")
}

// samples reads a frame that has begun.
func (s *rawSource) samples(f *compute.Frame, hint string) (Stamp, error) {
	s.read++
	n, err := f.ReadFull(s.Reader)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Stamp{}, fmt.Errorf("%s: frame %d is cut off after %d of its %d bytes%s", s.Name, s.read, n, f.Bytes(), hint)
	} else if err != nil {
		return Stamp{}, Named(s.Name, err)
	}
	return Stamp{Number: s.read}, nil
}

type rawSink struct {
	output
	layout compute.Layout
}

// NewRawSink writes headerless frames to a path, or to stdout for [Stdio].
func NewRawSink(path string, stdout io.Writer, l compute.Layout) Sink {
	return &rawSink{output{path: path, stdout: stdout}, l}
}

func (s *rawSink) Layout() compute.Layout { return s.layout }

func (s *rawSink) Write(ctx context.Context, f compute.Frame, _ Stamp) error {
	if s.Writer == nil {
		if err := s.open(ctx); err != nil {
			return err
		}
	}
	return s.frame(0, f)
}
