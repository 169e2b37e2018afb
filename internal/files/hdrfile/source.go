package hdrfile

import (
	"bufio"
	"errors"
	"io"
	"sync"
)

const maxTextHeader = 64 << 10 // bytes, for Radiance and PFM

// source is a file of known size that several goroutines can read.
type source struct {
	size int64

	mu sync.Mutex
	r  io.ReadSeeker
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.r.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	return io.ReadFull(s.r, p)
}

// from returns a reader of everything from offset on.
func (s *source) from(offset int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(s, offset, s.size-offset), 32<<10)
}

// textHead returns as much of the file's start as a text header may take up.
func (s *source) textHead() (string, error) {
	head := make([]byte, min(s.size, maxTextHeader))
	_, err := s.ReadAt(head, 0)
	return string(head), err
}

// unendedHeader explains a text header that does not end within textHead.
func (s *source) unendedHeader(f Format) error {
	if s.size > maxTextHeader {
		return headerTooLong(f)
	}
	return io.ErrUnexpectedEOF
}

func ranOut(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
