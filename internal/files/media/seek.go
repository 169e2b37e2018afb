package media

import (
	"context"
	"errors"
	"io"

	"github.com/vkfx/vkfx/internal/pixel"
)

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
		stamp, err := source.Read(ctx, &scratch)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case stamp.Surface != nil:
			stamp.Surface.Release()
		}
	}
	return nil
}

// A Replay is a source whose first frame can be peeked at before it is read.
type Replay struct {
	Source

	pending bool // whether the fields below are still to be read
	first   pixel.Frame
	stamp   Stamp
	err     error
}

// Peek returns the first frame. If there is none, Read says why. It may be called once, before Read.
func (r *Replay) Peek(ctx context.Context) (pixel.Frame, bool) {
	r.pending, r.first = true, pixel.NewFrame(r.Info().Layout)
	// The end of the job still closes the source, but a stream's own context must be the one that it watches.
	r.stamp, r.err = r.Source.Read(context.WithoutCancel(ctx), &r.first)
	return r.first, r.err == nil
}

// Read implements [Source].
func (r *Replay) Read(ctx context.Context, f *pixel.Frame) (Stamp, error) {
	if !r.pending {
		return r.Source.Read(ctx, f)
	}
	first := r.first
	r.pending, r.first = false, pixel.Frame{}
	if r.err != nil {
		return r.stamp, r.err
	}
	return r.stamp, f.CopyFrom(first)
}
