package playback

import (
	"context"
	"fmt"
	"maps"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A sequence loops over numbered stills.
type sequence struct {
	input  *inputs.Input
	reader *media.Sequence // from the next frame on, or nil
	first  compute.Frames
	made   int
}

func (s *sequence) next(ctx context.Context) (p Picture, err error) {
	numbers := s.input.Sequence.Numbers
	at := s.made % len(numbers)
	if at == 0 || s.reader == nil {
		s.close()
		if s.reader, err = s.input.ReadAhead(ctx, numbers[at:]); err != nil {
			return p, err
		}
		s.input.Stills.Warn = func(string) {} // later loops would repeat the first's warnings
	}
	still, _, err := s.reader.Next(ctx)
	if err != nil {
		return p, err
	}
	if still.Alpha == compute.Opaque {
		still.Alpha = s.reader.Info().Alpha
	}
	rate := media.DefaultRate.Value()
	p = pictureAt(at, rate)
	p.Frames, p.Count, p.Cut = still.Frames(), len(numbers), at == 0
	p.Clock.Offset, p.due = numbers[at]-1-at, pictureAt(s.made, rate).due
	s.made++
	if s.first == nil {
		s.first = p.Frames
	}
	if !maps.EqualFunc(p.Frames, s.first, sameShape) {
		return p, mismatch(s.input.Sequence.Path(numbers[at]))
	}
	return p, nil
}

func sameShape(a, b compute.Frame) bool { return a.Size == b.Size && a.Format == b.Format }

func mismatch(path string) error {
	return fmt.Errorf("%s differs in size or format from the earlier frames", path)
}

func (s *sequence) seek(frame int) {
	s.close()
	s.made = frame
}

func (s *sequence) close() {
	if s.reader != nil {
		s.reader.Close()
	}
	s.reader = nil
}

// An auxInput is a still, or a sequence that keeps step with the main input and then holds its last frame.
type auxInput struct {
	*inputs.Input
	last compute.Frame
}

// addTo puts the frame for a position in place of any that the main input has brought. A still is given only once.
func (a *auxInput) addTo(frames compute.Frames, position int) (err error) {
	delete(frames, a.Name)
	first, count := a.last.Layout == compute.Layout{}, len(a.Sequence.Numbers)
	if !first && count < 2 {
		return nil
	}
	picture := a.Still
	if a.IsSequence() {
		position = min(position, count-1)
		if picture, err = a.ReadAt(position); err != nil {
			return err
		} else if !first && !sameShape(picture.Frame, a.last) {
			return mismatch(a.Sequence.Path(a.Sequence.Numbers[position]))
		}
	}
	a.Stills.Warn = func(string) {} // later frames would repeat the first's warnings
	a.last, frames[a.Name] = picture.Frame, picture.Frame
	return nil
}
