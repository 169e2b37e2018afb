package compute

import (
	"cmp"
	"sync"
)

// A Clock says which frame is being made.
type Clock struct {
	Frame   int
	Seconds float64

	// Offset is added to Frame + 1 to give the number that keyframes count by.
	Offset int

	// Rate is the frames a second. Zero means 60.
	Rate float64
}

// Interval is the seconds from one frame to the next.
func (c Clock) Interval() float64 { return 1 / cmp.Or(c.Rate, 60) }

// Clock returns the frame's number and time. A builder that reads it is run for
// every frame, which allocates nothing.
func (g *Graph) Clock() Clock {
	g.ticks = true
	return g.clock
}

// SetClock sets the clock of the next frame. Left alone, it starts at 0 and goes
// on by one frame at its rate.
func (p *Program) SetClock(c Clock) {
	for v := range p.family {
		v.clock.set(c)
	}
}

// Clock returns the clock of the next frame.
func (p *Program) Clock() Clock { return p.clock.read() }

type nextClock struct {
	lock sync.Mutex
	Clock
}

func (c *nextClock) read() Clock {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.Clock
}

func (c *nextClock) set(to Clock) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.Clock = to
}

func (c *nextClock) advance() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.Clock = Clock{c.Frame + 1, c.Seconds + c.Interval(), c.Offset, c.Rate}
}
