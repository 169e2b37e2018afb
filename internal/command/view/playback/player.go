// Package playback decodes the viewer's pictures and paces them: a still, a sequence, a video or the built-in scene.
package playback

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
	Cut    bool // whether it starts a video over, or follows a seek

	// At is its position among Count frames, from 0. Count is 0 if that is unknown or endless, and may be an estimate.
	At, Count int
	// Number is what [Player.Seek] takes to make it again. It is At, except that the scene counts on through its loops.
	Number int

	due time.Duration // from the first picture, through every loop
	err error
}

const (
	// ahead is how many pictures wait in the queue.
	ahead = 2
	// maxLag is how far behind playback may fall before it stops dropping frames and slows down.
	maxLag = 250 * time.Millisecond
	// poll is how often an overdue picture is looked for.
	poll = 4 * time.Millisecond
)

// A Player makes pictures on a goroutine of its own. Only one other goroutine may call its methods.
type Player struct {
	// Layouts are those of the inputs as they are stored.
	Layouts compute.Layouts
	// First has every input.
	First Picture
	// Animated is false for a still, whose later pictures only advance the clock.
	Animated bool

	queue   chan Picture
	next    *Picture
	started time.Time // when the first picture was due
	stop    context.CancelFunc

	producer producer
	scene    *scene               // nil for any other input
	pump     func(afterSeek bool) // starts the goroutine
	halt     chan struct{}        // ends it
	urgent   bool                 // whether the next picture is due as soon as it is made
}

// A producer returns one picture after another.
type producer interface {
	next(ctx context.Context) (Picture, error)
	seek(frame int) // chooses the next
	close()
}

func (pl *Player) start(ctx context.Context, m producer) {
	pl.producer, pl.pump = m, func(afterSeek bool) {
		queue, halt := make(chan Picture, ahead), make(chan struct{})
		pl.queue, pl.halt = queue, halt
		go func() {
			defer close(queue)
			for ; ctx.Err() == nil; afterSeek = false {
				p, err := m.next(ctx)
				p.err, p.Cut = err, p.Cut || afterSeek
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
	pl.pump(false)
}

// drain ends the goroutine, and drops what it has made.
func (pl *Player) drain() {
	close(pl.halt)
	for range pl.queue { //nolint:revive // The pictures are dropped.
	}
	pl.next = nil
}

// Seek makes a frame the next picture, and due at once.
func (pl *Player) Seek(frame int) {
	pl.drain()
	pl.producer.seek(max(frame, 0))
	pl.pump(true)
	pl.urgent = true
}

// Step makes the next picture due at once.
func (pl *Player) Step() { pl.urgent = true }

// Pending reports whether the picture of a seek or a step has yet to be taken.
func (pl *Player) Pending() bool { return pl.urgent }

func (pl *Player) peek() *Picture {
	if pl.next == nil {
		select {
		case p, ok := <-pl.queue:
			if ok {
				pl.next = &p
			}
		default:
		}
	}
	return pl.next
}

// Next returns the next picture if it is due. With skip it returns the newest that
// is. After a pause or a stall, time goes on from where it stopped.
func (pl *Player) Next(now time.Time, skip bool) (p Picture, ok bool, err error) {
	if pl.started.IsZero() {
		pl.started = now
	}
	for next := pl.peek(); next != nil; next = pl.peek() {
		if next.err != nil {
			return Picture{}, false, next.err
		}
		lag := now.Sub(pl.started) - next.due
		if lag < 0 && !pl.urgent {
			break
		} else if lag > maxLag || pl.urgent {
			pl.started = pl.started.Add(lag)
		}
		next.Cut = next.Cut || p.Cut
		skip, pl.urgent = skip && !pl.urgent, false
		p, ok, pl.next = *next, true, nil
		if !skip {
			break
		}
	}
	return p, ok, nil
}

// Until is how long to wait before calling [Player.Next] again.
func (pl *Player) Until(now time.Time) time.Duration {
	if next := pl.peek(); next != nil && !pl.urgent {
		return max(pl.started.Add(next.due).Sub(now), 0)
	}
	return poll
}

// Close stops the player, and waits until it has let go of its source.
func (pl *Player) Close() {
	pl.stop()
	pl.drain()
	pl.producer.close()
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
