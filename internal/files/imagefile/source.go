package imagefile

import (
	"errors"
	"fmt"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// source watches a decoder's reads. Decoders word a missing tail in many ways,
// but each has first asked for bytes past the end.
type source struct {
	r       io.ReadSeeker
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

// rewind returns s at its start. The next Read reports a failure to seek.
func (s *source) rewind() *source {
	if _, err := s.r.Seek(0, io.SeekStart); err != nil {
		s.failure = err
	}
	s.ranOut = false
	return s
}

func (s *source) format() (Format, error) {
	head, err := io.ReadAll(io.LimitReader(s.rewind(), longestSignature))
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
	case s.ranOut:
		return fmt.Errorf("the %v file is cut off: %w", format, io.ErrUnexpectedEOF)
	case errors.Is(err, bmp.ErrUnsupported), errors.As(err, new(tiff.UnsupportedError)):
		return fmt.Errorf("this kind of %v can't be read, so convert it to PNG: %w", format, err)
	}
	return fmt.Errorf("the %v file is damaged or of an unusual kind: %w", format, err)
}
