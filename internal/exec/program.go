package exec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// Options are the part of compute.Options that the runtime needs.
type Options struct {
	Target     plan.Target
	Timing     bool
	Slots      int
	Background bool
	Unrelated  bool // whether each frame runs as the first
}

// A Program runs a builder's graph on a device. It is safe for concurrent use, and runs one call at a time.
// The zero value is closed.
type Program struct {
	dev       *gpu.Device
	build     Builder
	options   Options
	pipelines heldPipelines
	prepared  *preparedSets

	stale, reset atomic.Bool
	timings      lastTimings
	published    lastReadbacks
	clockLock    sync.Mutex
	clock        Clock // of the next frame

	lock     sync.Mutex
	closed   bool
	warn     func(string)
	warnings []string // that it has been given
	ports    Ports    // of the frame at hand

	graph, spare *Graph    // the first is the one that runs
	loaded       *loaded   // graph's plan
	awaited      *compiled // spare's, while it is built in the background
	planned      *compiled // by the last call of Plan
	warm         warmSet   // for a host

	histories []*history     // as graph declares them
	tables    []*loadedTable // likewise
	uniforms  []uint32
	version   int // of uniforms

	slots              []*slot
	newest             *slot  // whose recording can be discarded
	recorded, finished uint64 // counts of frames
	retired            []retiredResource
}

// Open readies a zero program.
func (p *Program) Open(dev *gpu.Device, build Builder, o Options) {
	p.dev, p.build, p.options, p.prepared = dev, build, o, new(preparedSets)
	p.graph, p.spare, p.pipelines.holds = new(Graph), new(Graph), map[*gpu.Pipeline]*hold{}
}

// OpenView readies a zero program with the device, the options and the clock of another.
func (p *Program) OpenView(parent *Program, build Builder) {
	parent.lock.Lock()
	defer parent.lock.Unlock()
	p.Open(parent.dev, build, parent.options)
	p.warn, p.prepared = parent.warn, parent.prepared
	p.SetClock(parent.Clock())
}

// OpenUnrelated is OpenView for a program whose every frame is a first one.
func (p *Program) OpenUnrelated(parent *Program, build Builder) {
	p.OpenView(parent, build)
	p.options.Unrelated, p.clock = true, Clock{}
}

// Err says why the program can run nothing, or is nil.
func (p *Program) Err() error {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.usable()
}

// Update makes the builder run again before the next frame.
func (p *Program) Update() { p.stale.Store(true) }

// Reset forgets every history before the next frame.
func (p *Program) Reset() { p.reset.Store(true) }

// WarnTo has the program pass on each of its graphs' warnings, once.
func (p *Program) WarnTo(report func(string)) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.warn = report
}

// Moves returns the moves that led to an output in the last frame.
func (p *Program) Moves(output string) (moves []pixel.Move) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.graph == nil {
		return nil
	}
	for _, m := range p.graph.Moves {
		if m.Output == output {
			moves = append(moves, m.Move)
		}
	}
	return moves
}

var errClosed = fmt.Errorf("the program was %w", gpu.ErrClosed)

func (p *Program) usable() error {
	if p.closed || p.dev == nil {
		return errClosed
	}
	return p.dev.Err()
}

// refresh brings the loaded plan and the uniforms up to date with the builder and the ports.
func (p *Program) refresh(ctx context.Context) error {
	if err := p.usable(); err != nil {
		return err
	}
	if p.reset.Swap(false) || p.options.Unrelated {
		for _, h := range p.histories {
			p.setState(h, historyState{})
		}
	}
	clock := p.Clock()
	clockMoved := p.graph.readsClock && p.graph.clock != clock
	if !p.stale.Swap(false) && p.loaded != nil && !clockMoved && p.ports.equal(p.graph.Ports) {
		return nil
	}
	g := p.spare
	g.set(p.ports)
	g.clock, g.past = clock, p.past()
	err := p.run(g, false)
	if err == nil && p.options.Slots > 0 {
		err = p.chooseForHost(ctx, g)
	}
	if err == nil {
		err = p.switchTo(ctx, g)
	}
	if err != nil {
		p.stale.Store(true)
	}
	if err == ErrNotReady && p.canGoOn() { //nolint:errorlint // a builder's own error must not pass for it
		return nil
	}
	return err
}

// past tells a host's builder of no changing value, since its general graph serves those. A rectangle is the
// exception: it may go to and fro on every frame, and the graph must then stay as it is.
func (p *Program) past() past {
	if p.options.Slots > 0 && !p.graph.Shape.DynamicResolution {
		return past{histories: p.histories}
	}
	return past{p.histories, p.graph.watched}
}

// switchTo makes g the graph that runs.
func (p *Program) switchTo(ctx context.Context, g *Graph) (err error) {
	var next *compiled
	if p.loaded == nil || !p.loaded.serves(&g.Shape) {
		if next, err = p.await(ctx, &g.Shape); err != nil {
			return err
		}
	}
	p.release(&p.awaited)
	p.keepHistories(g.Histories)
	p.keepTables(g.Tables)
	if next == nil {
		p.resize(g)
	} else if err := p.load(next, g); err != nil {
		return err
	}
	p.graph, p.spare = g, p.graph
	for _, message := range g.Shape.Warnings {
		if p.warn != nil && !slices.Contains(p.warnings, message) {
			p.warnings = append(p.warnings, message)
			p.warn(message)
		}
	}
	return nil
}

// A retiredResource is an entry of the deferred deletion queue. Frames up to a count may still be using it.
type retiredResource struct {
	gpu.Resource
	until uint64
}

// retire frees images and buffers once the frames recorded so far have finished.
func (p *Program) retire(resources ...gpu.Resource) {
	for _, r := range resources {
		if r != (gpu.Resource{}) {
			p.retired = append(p.retired, retiredResource{r, p.recorded})
		}
	}
	p.collect(p.finished)
}

// collect takes note that so many frames have finished.
func (p *Program) collect(finished uint64) {
	p.finished = max(p.finished, finished)
	p.retired = slices.DeleteFunc(p.retired, func(r retiredResource) bool {
		if r.until <= p.finished {
			closeResource(r.Resource)
		}
		return r.until <= p.finished
	})
}

// Close frees what the program holds on its device. Closing again does nothing.
func (p *Program) Close() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.closed || p.dev == nil {
		return
	}
	for _, s := range p.slots {
		s.close()
	}
	p.collect(p.recorded)
	p.pipelines.close()
	p.retire(p.unload()...)
	p.keepHistories(nil)
	p.keepTables(nil)
	p.closed, p.slots, p.awaited, p.planned, p.warm = true, nil, nil, nil, warmSet{}
}

// A Clock mirrors compute.Clock, which documents its fields.
type Clock struct {
	Frame   int
	Seconds float64
	Offset  int
	Rate    float64
}

// Interval is the seconds from one frame to the next.
func (c Clock) Interval() float64 { return 1 / cmp.Or(c.Rate, 60) }

// Clock returns the clock of the next frame.
func (p *Program) Clock() Clock {
	p.clockLock.Lock()
	defer p.clockLock.Unlock()
	return p.clock
}

// SetClock sets the clock of the next frame.
func (p *Program) SetClock(c Clock) {
	p.clockLock.Lock()
	defer p.clockLock.Unlock()
	p.clock = c
}

func (p *Program) advanceClock() {
	if p.options.Unrelated {
		return
	}
	p.clockLock.Lock()
	defer p.clockLock.Unlock()
	p.clock.Frame++
	p.clock.Seconds += p.clock.Interval()
}
