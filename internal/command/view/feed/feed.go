// Package feed brings the viewer its pictures at their own rate, from a still, a
// sequence, a video or the built-in scene.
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
	Cut    bool // whether it starts a video over, or was sought

	// At is its place among so many frames, from 0. Count is 0 if that is unknown or endless, and may be an estimate.
	At, Count int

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

	maker  maker
	pump   func(sought bool) // starts the goroutine
	halt   chan struct{}     // ends it
	urgent bool              // whether the next picture is due as soon as it is made
}

// A maker returns one picture after another.
type maker interface {
	next(ctx context.Context) (Picture, error)
	seek(frame int) // chooses the next
	close()
}

func (f *Feed) start(ctx context.Context, m maker) {
	f.maker, f.pump = m, func(sought bool) {
		queue, halt := make(chan Picture, ahead), make(chan struct{})
		f.queue, f.halt = queue, halt
		go func() {
			defer close(queue)
			for ; ctx.Err() == nil; sought = false {
				p, err := m.next(ctx)
				p.err, p.Cut = err, p.Cut || sought
				select {
				case queue <- p:
				case <-halt:
					return
				}
				if err != nil {
					return
				}
			}
		}()
	}
	f.pump(false)
}

// drain ends the goroutine, and drops what it has made.
func (f *Feed) drain() {
	close(f.halt)
	for open := true; open; {
		_, open = <-f.queue
	}
	f.next = nil
}

// Seek makes a frame the next picture, and due at once.
func (f *Feed) Seek(frame int) {
	f.drain()
	f.maker.seek(max(frame, 0))
	f.pump(true)
	f.urgent = true
}

// Step makes the next picture due at once.
func (f *Feed) Step() { f.urgent = true }

// Awaited reports whether a picture that was sought or stepped to has yet to be taken.
func (f *Feed) Awaited() bool { return f.urgent }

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
		if lag < 0 && !f.urgent {
			break
		} else if lag > mostLag || f.urgent {
			f.started = f.started.Add(lag)
		}
		next.Cut = next.Cut || p.Cut
		skip, f.urgent = skip && !f.urgent, false
		p, ok, f.next = *next, true, nil
		if !skip {
			break
		}
	}
	return p, ok, nil
}

// Until is how long to wait before calling [Feed.Next] again.
func (f *Feed) Until(now time.Time) time.Duration {
	if next := f.peek(); next != nil && !f.urgent {
		return max(f.started.Add(next.due).Sub(now), 0)
	}
	return poll
}

// Close stops the feed, and waits until it has let go of its source.
func (f *Feed) Close() {
	f.stop()
	f.drain()
	f.maker.close()
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
