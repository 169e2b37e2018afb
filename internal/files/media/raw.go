package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/vkfx/vkfx/internal/pixel"
)

// RawFormats are the formats of headerless frames, by FFmpeg's names.
var RawFormats = func() map[string]pixel.Layout {
	all := map[string]pixel.Layout{
		"rgba": {Format: pixel.RGBA8}, "bgra": {Format: pixel.BGRA8}, "rgb24": {Format: pixel.RGB8},
		"rgba64le": {Format: pixel.RGBA16}, "rgbaf16le": {Format: pixel.RGBA16F}, "rgbaf32le": {Format: pixel.RGBA32F},
		"nv12": {Format: pixel.NV12}, "p010le": {Format: pixel.P010, YUV: pixel.YUV{Bits: 10}},
	}
	for _, format := range []pixel.Format{pixel.Gray, pixel.YUV420, pixel.YUV422, pixel.YUV444} {
		// FFmpeg's grey is full range.
		yuv := pixel.YUV{FullRange: format == pixel.Gray}
		for _, yuv.Bits = range []int{0, 9, 10, 12, 14, 16} {
			all[PlanarName(format, yuv.Bits)] = pixel.Layout{Format: format, YUV: yuv}
		}
	}
	return all
}()

// PlanarName is FFmpeg's name for grey or planar YUV of a bit depth, such as yuv420p10le.
func PlanarName(format pixel.Format, bits int) string {
	name := format.String()
	if format != pixel.Gray {
		name += "p"
	}
	if bits > 8 {
		name += fmt.Sprintf("%dle", bits)
	}
	return name
}

// A RawSource reads uncompressed frames, either headerless or as Y4M.
type RawSource struct {
	*Input
	info Info
	read int
}

// NewRawSource reads headerless frames from in.
func NewRawSource(in *Input, l pixel.Layout) Source {
	return &RawSource{Input: in, info: Info{Layout: l, Frames: int(in.Length / int64(l.Bytes()))}}
}

// Info implements [Source].
func (s *RawSource) Info() Info { return s.info }

// Read implements [Source].
func (s *RawSource) Read(ctx context.Context, f *pixel.Frame) (Stamp, error) {
	s.watch(ctx)
	if _, err := s.Peek(1); errors.Is(err, io.EOF) {
		return Stamp{}, io.EOF
	} else if s.info.Y4M != nil {
		return s.readY4M(f)
	}
	return s.samples(f, "; are --raw and --size right?")
}

// samples reads a frame that has begun.
func (s *RawSource) samples(f *pixel.Frame, hint string) (Stamp, error) {
	s.read++
	n, err := f.ReadFull(s.Reader)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Stamp{}, fmt.Errorf("%s: frame %d is cut off after %d of its %d bytes%s", s.Name, s.read, n, f.Bytes(), hint)
	}
	return Stamp{Number: s.read}, Named(s.Name, err)
}

// walk skips up to most whole frames of a file, and returns how many and where the next one starts.
func (s *RawSource) walk(most int) (frames int, at int64, err error) {
	if s.Length == 0 {
		return 0, 0, nil
	}
	at, err = s.file.Seek(0, io.SeekCurrent)
	at -= int64(s.Buffered())
	head := make([]byte, maxHeader)
	for ; err == nil && frames < most; frames++ {
		next := at + int64(s.info.Bytes())
		if s.info.Y4M != nil {
			n, _ := s.file.ReadAt(head, at) // a read meets any fault again
			line := bytes.IndexByte(head[:n], '\n')
			next += int64(line + 1)
			if line < 0 || !bytes.HasPrefix(head, []byte(y4mFrame)) {
				break
			}
		}
		if next > s.Length {
			break
		}
		at = next
	}
	return frames, at, err
}

// Count returns a file's exact length in frames, before any is read. One that is cut off counts, so that reading it fails.
func (s *RawSource) Count() (int, error) {
	frames, at, err := s.walk(math.MaxInt32)
	if at < s.Length {
		frames++
	}
	return frames, err
}

// Seek implements [Seeker].
func (s *RawSource) Seek(_ context.Context, frames int) (int, error) {
	frames, at, err := s.walk(frames)
	if err == nil && frames > 0 {
		_, err = s.file.Seek(at, io.SeekStart)
		s.Reset(s.file)
		s.read = frames
	}
	return frames, err
}
