package compute

import (
	"github.com/vkfx/vkfx/internal/exec"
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
func (c Clock) Interval() float64 { return exec.Clock(c).Interval() }

// Clock returns the frame's number and time. A builder that reads it is run for
// every frame, which allocates nothing.
func (g *Graph) Clock() Clock { return Clock(g.frame.Clock()) }

// SetClock sets the clock of the next frame. Left alone, it starts at 0 and goes
// on by one frame at its rate.
func (p *Program) SetClock(c Clock) {
	for v := range p.family {
		v.runtime.SetClock(exec.Clock(c))
	}
}

// Clock returns the clock of the next frame.
func (p *Program) Clock() Clock { return Clock(p.runtime.Clock()) }
