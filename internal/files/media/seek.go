package media

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"

	"github.com/vkfx/vkfx/internal/pixel"
)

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

// A Seeker is a source that can skip its first frames without reading them.
type Seeker interface {
	// Seek skips up to so many, before any is read, and returns how many.
	Seek(ctx context.Context, frames int) (int, error)
}

// Skip skips a source's first frames. If it has no more than that, its next read returns io.EOF.
func Skip(ctx context.Context, source Source, frames int) error {
	if seeker, ok := source.(Seeker); ok && frames > 0 {
		done, err := seeker.Seek(ctx, frames)
		frames -= done
		if err != nil {
			return err
		}
	}
	if frames < 1 {
		return nil
	}
	scratch := pixel.NewFrame(source.Info().Layout)
	for range frames {
		if _, err := source.Read(ctx, &scratch); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}
