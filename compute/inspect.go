package compute

import (
	"time"

	"github.com/vkfx/vkfx/internal/plan"
)

// This file has the queries about a program's graph and its frames.

// Outputs returns the layouts that the graph gives its outputs for these inputs:
// the first colour input's, with the size and the alpha of the result. It also
// does the compiling that the first frame would otherwise wait for.
func (p *Program) Outputs(inputs Layouts) (Layouts, error) {
	planned, err := p.Plan(inputs)
	if err != nil {
		return nil, err
	}
	return planned.Layouts(Output), nil
}

// Plan returns what would run on this device for these inputs. Do not change it.
// Like [Program.Outputs], it leaves the running graph and its history as they are.
func (p *Program) Plan(inputs Layouts) (*Plan, error) {
	inner, err := p.runtime.Plan(inputs)
	return p.describe(inner), err
}

// describe allocates only when the plan differs from the last one.
func (p *Program) describe(inner *plan.Plan) *Plan {
	if inner == nil {
		return nil
	}
	described := p.described.Load()
	if described == nil || described.inner != inner {
		described = describePlan(inner)
		p.described.Store(described)
	}
	return described
}

// Moves returns the moves that led, in order, from the first colour input to an output, in
// the frame that was last run, started or recorded. A change of size is a move that stretches.
// With them a caller can bring along data that never goes to the device, such as object ids.
func (p *Program) Moves(output string) []Move { return p.runtime.Moves(output) }

// Published copies what the first published history of that name held in the last frame known to
// have finished, and returns the bytes copied: 0 if there is none. It never waits for the device.
func (p *Program) Published(name string, into []byte) int { return p.runtime.Published(name, into) }

// Timings say where one frame's time went.
type Timings struct {
	Plan *Plan // nil until a frame has finished with [Options.Timing]

	// Steps has a time for each of the plan's steps, from the device's timestamps.
	// Steps with no barrier between them may overlap, and then share their times.
	Steps []time.Duration

	// Upload and Download are the device's copies, and the CPU's in [Program.Run].
	Upload, Download time.Duration
}

// Total is the time of all the steps.
func (t *Timings) Total() time.Duration {
	var sum time.Duration
	for _, d := range t.Steps {
		sum += d
	}
	return sum
}

// Timings fills t with those of the last frame known to have finished, reusing
// its Steps. It never waits for the device.
func (p *Program) Timings(t *Timings) {
	last := p.runtime.Timings(t.Steps)
	*t = Timings{Plan: p.describe(last.Plan), Steps: last.Steps, Upload: last.Upload, Download: last.Download}
}
