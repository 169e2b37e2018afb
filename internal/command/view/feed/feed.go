// Package feed brings the viewer its pictures at their own rate, from a still, a
// video or the built-in scene.
package feed

import (
	"context"
	"time"

	"github.com/vkfx/vkfx/compute"
)

// A Picture is the inputs at one moment.
type Picture struct {
	// Frames are those that differ from the last picture's. They are valid until
	// the next picture is taken.
	Frames compute.Frames
	Clock  compute.Clock
	Cut    bool // whether it starts a video over

	due time.Duration // from the first picture, through every loop
	err error
}

const (
	// ahead is how many pictures wait in the queue.
	ahead = 2
	// mostLag is how far behind playback may fall before it slows down, not skips.
	mostLag = 250 * time.Millisecond
	// poll is how often an overdue picture is looked for.
	poll = 4 * time.Millisecond
)

// A Feed makes pictures on a goroutine of its own. Its methods are for one other.
type Feed struct {
	// Layouts are those of the inputs as they are stored.
	Layouts compute.Layouts
	// First has every input.
	First Picture
	// Moves is false for a still, whose later pictures only advance the clock.
	Moves bool

	queue   chan Picture
	next    *Picture
	started time.Time // when the first picture was due
	stop    context.CancelFunc
}

// A maker returns one picture after another.
type maker interface {
	next(ctx context.Context) (Picture, error)
	close()
}

func (f *Feed) start(ctx context.Context, m maker) {
	f.queue = make(chan Picture, ahead)
	go func() {
		defer close(f.queue)
		defer m.close()
		for ctx.Err() == nil {
			p, err := m.next(ctx)
			p.err = err
			if f.queue <- p; err != nil {
				return
			}
		}
	}()
}

func (f *Feed) peek() *Picture {
	if f.next == nil {
		select {
		case p, ok := <-f.queue:
			if ok {
				f.next = &p
			}
		default:
		}
	}
	return f.next
}

// Next returns the next picture if it is due. With skip it returns the newest that
// is. After a pause or a stall, time goes on from where it stopped.
func (f *Feed) Next(now time.Time, skip bool) (p Picture, ok bool, err error) {
	if f.started.IsZero() {
		f.started = now
	}
	for next := f.peek(); next != nil; next = f.peek() {
		if next.err != nil {
			return Picture{}, false, next.err
		}
		lag := now.Sub(f.started) - next.due
		if lag < 0 {
			break
		} else if lag > mostLag {
			f.started = f.started.Add(lag)
		}
		next.Cut = next.Cut || p.Cut
		if p, ok, f.next = *next, true, nil; !skip {
			break
		}
	}
	return p, ok, nil
}

// Until is how long to wait before calling [Feed.Next] again.
func (f *Feed) Until(now time.Time) time.Duration {
	if next := f.peek(); next != nil {
		return max(f.started.Add(next.due).Sub(now), 0)
	}
	return poll
}

// Close stops the feed, and waits until it has let go of its source.
func (f *Feed) Close() {
	f.stop()
	for range f.queue { // draining lets the goroutine end
	}
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
