package compute

import "sync"

// A Clock says which frame is being made.
type Clock struct {
	Frame   int
	Seconds float64

	// Offset is added to Frame + 1 to give the number that keyframes count by.
	Offset int
}

// Clock returns the frame's number and time. A builder that reads it is run for
// every frame, which allocates nothing.
func (g *Graph) Clock() Clock {
	g.ticks = true
	return g.clock
}

// SetClock sets the clock of the next frame. Left alone, it starts at 0 and goes
// on by one frame of 1/60 s.
func (p *Program) SetClock(c Clock) {
	p.clock.lock.Lock()
	defer p.clock.lock.Unlock()
	p.clock.Clock = c
}

type nextClock struct {
	lock sync.Mutex
	Clock
}

func (c *nextClock) read() Clock {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.Clock
}

func (c *nextClock) advance() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.Clock = Clock{c.Frame + 1, c.Seconds + 1.0/60, c.Offset}
}
