package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/jsummers/gobmp"

	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

// source watches a decoder's reads. Decoders word a missing tail in many ways,
// but each has first asked for bytes past the end.
type source struct {
	Request
	r       io.ReadSeeker
	length  int64
	ranOut  bool
	failure error // the reader's own, which is no fault of the content
}

func (s *source) Read(p []byte) (int, error) {
	if s.failure != nil {
		return 0, s.failure
	}
	n, err := s.r.Read(p)
	if errors.Is(err, io.EOF) {
		s.ranOut = s.ranOut || n == 0
	} else {
		s.failure = err
	}
	return n, err
}

// ReadAt spares the TIFF decoder a copy of the whole file. It moves the offset.
func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if _, err := s.r.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	return io.ReadFull(s, p)
}

func (s *source) Seek(offset int64, whence int) (int64, error) { return s.r.Seek(offset, whence) }

// A refusal is an error that needs no explaining.
type refusal string

func (r refusal) Error() string { return string(r) }

// freePixels is how many an almost empty file may have.
const freePixels = 40_000_000

// allow checks the size that a header asks for. densest is the most pixels that a byte can
// hold, or 0 if that has no bound: a shorter file is cut off, which is so known before room
// is made for it.
func (s *source) allow(size image.Point, densest int64) error {
	is := fmt.Sprintf("the image is %dx%d, ", size.X, size.Y)
	switch pixels := int64(size.X) * int64(size.Y); {
	case size.X < 1 || size.Y < 1:
		return refusal(is + "so it has no pixels")
	case s.MaxSide > 0 && max(size.X, size.Y) > s.MaxSide:
		return refusal(is + fmt.Sprintf("over the limit of %d pixels a side", s.MaxSide))
	case s.MaxPixels > 0 && pixels > s.MaxPixels:
		return refusal(is + fmt.Sprintf("over the limit of %d pixels", s.MaxPixels))
	case densest > 0 && pixels/densest > s.length:
		return io.ErrUnexpectedEOF
	}
	return nil
}

// allowHeader is allow for a header that a function reads. It leaves s at its start.
func (s *source) allowHeader(header func(io.Reader) (image.Config, error), densest int64) (image.Config, error) {
	config, err := header(s.rewind())
	if err != nil {
		return config, err
	}
	return config, s.rewind().allow(image.Pt(config.Width, config.Height), densest)
}

// longestWhole bounds a file that a library is given whole.
const longestWhole = 1 << 30

// whole reads the file from its start.
func (s *source) whole() ([]byte, error) {
	if s.length > longestWhole {
		return nil, refusal("the file is over the limit of 1 GiB for JPEG, HEIC and AVIF")
	}
	file := make([]byte, s.length)
	_, err := io.ReadFull(s.rewind(), file)
	return file, err
}

// rewind returns s at its start. The next Read reports a failure to seek.
func (s *source) rewind() *source {
	if _, err := s.r.Seek(0, io.SeekStart); err != nil {
		s.failure = err
	}
	s.ranOut = false
	return s
}

func (s *source) format() (_ Format, err error) {
	if s.length, err = s.r.Seek(0, io.SeekEnd); err != nil {
		return 0, err
	}
	head, err := io.ReadAll(io.LimitReader(s.rewind(), heif.HeadSize))
	if err != nil {
		return 0, err
	}
	if len(head) == 0 {
		return 0, errors.New("the file is empty")
	}
	format, ok := sniff(head)
	if !ok {
		return 0, ErrUnknownFormat
	}
	return format, nil
}

// explain words a decoder's error for the person who has the file.
func (s *source) explain(format Format, err error) error {
	switch {
	case s.failure != nil:
		return s.failure
	case errors.As(err, new(refusal)), errors.Is(err, heif.ErrNoLibheif):
		return err
	case s.ranOut, errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %v file is cut off: %w", format, io.ErrUnexpectedEOF)
	case errors.As(err, new(gobmp.UnsupportedError)), errors.As(err, new(tiff.UnsupportedError)):
		return fmt.Errorf("this kind of %v can't be read, so convert it to PNG: %w", format, err)
	}
	return fmt.Errorf("the %v file is damaged or of an unusual kind: %w", format, err)
}
