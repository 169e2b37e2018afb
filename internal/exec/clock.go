package exec

import (
	"cmp"
	"sync"
)

// A Clock is compute's, which documents it.
type Clock struct {
	Frame   int
	Seconds float64
	Offset  int
	Rate    float64
}

// Interval is the seconds from one frame to the next.
func (c Clock) Interval() float64 { return 1 / cmp.Or(c.Rate, 60) }

// Clock returns the clock of the next frame.
func (p *Program) Clock() Clock { return p.clock.read() }

// SetClock sets the clock of the next frame.
func (p *Program) SetClock(c Clock) { p.clock.set(c) }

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
