package codec

import (
	"bufio"
	"errors"
	"image"
	"io"
	"sync"

	"github.com/vkfx/vkfx/internal/pixel"
)

// A Source is a file that is being decoded. It watches the reads, because libraries word a truncated file
// in many ways, but each has first asked for bytes past the end. Only ReadAt is safe for concurrent use.
type Source struct {
	Request
	Length  int64
	HitEOF  bool  // since the last Rewind
	ReadErr error // the reader's own, which is not the content's fault

	mu sync.Mutex
	r  io.ReadSeeker
}

// NewSource measures a file.
func NewSource(r io.ReadSeeker, q Request) (*Source, error) {
	length, err := r.Seek(0, io.SeekEnd)
	return &Source{Request: q, Length: length, r: r}, err
}

func (s *Source) Read(p []byte) (int, error) {
	if s.ReadErr != nil {
		return 0, s.ReadErr
	}
	n, err := s.r.Read(p)
	if errors.Is(err, io.EOF) {
		s.HitEOF = s.HitEOF || n == 0
	} else {
		s.ReadErr = err
	}
	return n, err
}

// ReadAt moves the offset that Read uses.
func (s *Source) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.r.Seek(offset, io.SeekStart); err != nil {
		return 0, err
	}
	return io.ReadFull(s, p)
}

// Rewind returns s at its start. The next Read reports a failure to seek.
func (s *Source) Rewind() *Source {
	if _, err := s.r.Seek(0, io.SeekStart); err != nil {
		s.ReadErr = err
	}
	s.HitEOF = false
	return s
}

// From returns a reader of everything from offset on.
func (s *Source) From(offset int64) *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(s, offset, s.Length-offset), 64<<10)
}

// Head returns the file's first bytes, up to a limit.
func (s *Source) Head(limit int64) ([]byte, error) {
	head := make([]byte, min(s.Length, limit))
	_, err := s.ReadAt(head, 0)
	return head, err
}

// Whole returns all of the file, for a library that takes it in one piece.
func (s *Source) Whole() ([]byte, error) {
	if s.Length > 1<<30 {
		return nil, Errorf("the file is over the limit of 1 GiB for JPEG, HEIC and AVIF")
	}
	return s.Head(s.Length)
}

// MaxTextHeader is the most bytes in the header of a Radiance or PFM file.
const MaxTextHeader = 64 << 10

// UnendedHeader is the error for a text header that does not end within MaxTextHeader.
func (s *Source) UnendedHeader(format string) error {
	if s.Length > MaxTextHeader {
		return Errorf("the %s header is over the limit of %d KiB", format, MaxTextHeader>>10)
	}
	return io.ErrUnexpectedEOF
}

// CheckSize applies the limits to the size that a header states.
func (s *Source) CheckSize(size image.Point) error {
	return CheckSize("image", int64(size.X), int64(size.Y), s.MaxSide)
}

// CheckHeader reads a header with a library's DecodeConfig, applies the limits, and rewinds.
// pixelsPerByte is the format's best compression, or 0 if that has no bound. A file that is too short
// even for that is reported as cut off before its pixels are allocated.
func (s *Source) CheckHeader(read func(io.Reader) (image.Config, error), pixelsPerByte int64) (image.Config, error) {
	config, err := read(s.Rewind())
	if err != nil {
		return config, err
	}
	size := image.Pt(config.Width, config.Height)
	err = s.Rewind().CheckSize(size)
	if err == nil && pixelsPerByte > 0 && Area(size)/pixelsPerByte > s.Length {
		err = io.ErrUnexpectedEOF
	}
	return config, err
}

// A Writer is a file that is being encoded. It keeps its first error, and writes nothing after it.
type Writer struct {
	To  io.Writer
	Err error
}

// Put writes some pieces in order.
func (w *Writer) Put(pieces ...[]byte) {
	for _, piece := range pieces {
		if w.Err == nil {
			_, w.Err = w.To.Write(piece)
		}
	}
}

// FreePixels is how many an almost empty file may have. An EXR's display window and the runs of Radiance
// and BMP can describe any area in a few bytes. An empty 8K frame is a real use of that, but a larger
// picture has to be backed by data in proportion.
const FreePixels = 40_000_000

// CheckSize applies pixel.MaxSide and the caller's limit, if that is not 0.
func CheckSize(what string, width, height int64, callerLimit int) error {
	limit := pixel.MaxSide
	if callerLimit > 0 {
		limit = min(limit, callerLimit)
	}
	switch {
	case width < 1 || height < 1:
		return Errorf("the %s is %dx%d, so it has no pixels", what, width, height)
	case max(width, height) > int64(limit):
		return Errorf("the %s is %dx%d, over the limit of %d pixels a side", what, width, height, limit)
	}
	return nil
}

// Area is the number of pixels in a size.
func Area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

// OutOfProportion reports whether a picture has too little data: stored pixels of an EXR, or bytes of Radiance.
func OutOfProportion(pixels, data int64) bool { return pixels > FreePixels+16*data }

// ValidAspect returns the pixel aspect ratio, or 1 for one that OpenEXR's readers would refuse.
func ValidAspect(aspect float32) float32 {
	if aspect >= 1e-6 && aspect <= 1e6 {
		return aspect
	}
	return 1
}
