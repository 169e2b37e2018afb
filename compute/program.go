package compute

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/plan"
)

// Options say how a graph is compiled and run.
type Options struct {
	Tuning Tuning
	// Settings, if any, replace the tuning's numbers. See [ReadSettings].
	Settings *Settings

	// Linear makes the working space linear light, whatever the input.
	Linear bool

	// NoOptimize gives every step a dispatch, an image and a barrier of its own,
	// as a chain of Blits would.
	NoOptimize bool

	// AnySize is for a plan that only shows what a graph reads: its inputs' sizes are stand-ins.
	AnySize bool

	// Clock is the frame that [Compile] plans for, which matters to keyframes. A program has [Program.SetClock].
	Clock Clock

	// Timing measures every dispatch, for [Program.Timings].
	Timing bool
	// Slots is how many frames a host may have in flight, up to 64. With any, the
	// program is for [Program.Record], and cannot run frames itself.
	Slots int

	// Background has [Program.Record] wait for no pipeline. New ones are built on other
	// goroutines, and until they are ready it records the graph that it had, with that
	// graph's numbers. If it has none for the images, it returns [ErrNotReady].
	Background bool
}

// A Program runs a graph on a device. It is safe for concurrent use, and runs
// one call at a time. Its builder, and a stream's functions, may call only
// Update, Reset, Clock, SetClock, Published and Timings.
type Program struct {
	dev     *device.Device
	build   func(*Graph)
	options Options
	target  plan.Target
	pool    *pipelinePool

	views  [MaxViews]atomic.Pointer[Program]
	view   int // its number, if it is one
	isView bool

	stale, reset atomic.Bool
	timings      lastTimings
	published    lastNotices
	clock        nextClock

	lock   sync.Mutex
	closed bool
	warner warner
	ports  // of the frame at hand

	graph, spare *Graph    // the first is the one that runs
	loaded       *loaded   // graph's plan
	awaited      *compiled // spare's, while it is built in the background
	planned      *compiled // by the last call of Plan

	histories []*history     // as graph declares them
	tables    []*loadedTable // likewise
	numbers   []float32
	version   int // of numbers

	slots              []*slot
	newest             *slot  // whose recording can be discarded
	recorded, finished uint64 // counts of frames
	retired            []retiree
}

// Load makes a program from a builder. The builder first runs when the inputs
// are known, and again when their layouts change or [Program.Update] is called.
func Load(dev *device.Device, build func(*Graph), o Options) (*Program, error) {
	if err := dev.Err(); err != nil {
		return nil, err
	}
	if build == nil {
		return nil, errNoBuilder
	}
	if o.Slots < 0 || o.Slots > maxSlots || o.Tuning > CPU {
		return nil, fmt.Errorf("the options need 0 to %d slots and a known tuning", maxSlots)
	}
	if o.Background && o.Slots == 0 {
		return nil, errBackground
	}
	info := dev.Info()
	if err := o.tuneFor(info.Type); err != nil {
		return nil, err
	}
	usable := func(f device.Format) bool { return dev.Supports(f).Store && dev.Supports(f).Sample }
	filters32 := dev.Supports(device.RGBA32F).Filter && dev.Supports(device.RG32F).Filter && dev.Supports(device.R32F).Filter
	p := &Program{
		dev: dev, build: build, options: o, pool: newPipelinePool(dev),
		target: plan.Target{
			Optimize: !o.NoOptimize, Knobs: o.knobs(), Software: info.Type == device.Software,
			RGBA16: usable(device.RGBA16), NarrowHalves: usable(device.R16F) && usable(device.RG16F),
			FilterBits: info.Limits.FilterBits, Filters32: filters32, StorageBuffer: info.Limits.StorageBuffer,
		},
	}
	p.graph, p.spare = p.newGraph(), p.newGraph()
	return p, nil
}

func (p *Program) newGraph() *Graph {
	return &Graph{
		options: p.options, clock: p.clock.read(), view: p.view,
		filtersOnlyHalves: !p.target.Filters32, lacksQuads: !p.dev.Info().QuadOperations,
	}
}

// Update makes the builder run again before the next frame, to pick up changed
// parameters. Unless the graph's shape changes, that builds and allocates nothing.
func (p *Program) Update() {
	for v := range p.family {
		v.stale.Store(true)
	}
}

// Reset forgets every history before the next frame, as at a cut.
func (p *Program) Reset() {
	for v := range p.family {
		v.reset.Store(true)
	}
}

var errClosed = fmt.Errorf("the program was %w", device.ErrClosed)

func (p *Program) usable() error {
	if p.closed || p.dev == nil {
		return errClosed
	}
	return p.dev.Err()
}

// refresh brings the loaded plan and the numbers up to date with the builder and the ports.
func (p *Program) refresh(ctx context.Context) error {
	if err := p.usable(); err != nil {
		return err
	}
	if p.reset.Swap(false) {
		for _, h := range p.histories {
			p.setState(h, historyState{})
		}
	}
	clock := p.clock.read()
	if !p.stale.Swap(false) && p.loaded != nil && (!p.graph.ticks || p.graph.clock == clock) && p.equal(p.graph.ports) {
		return nil
	}
	g := p.spare
	g.set(p.ports)
	g.clock, g.past = clock, p.past()
	err := cmp.Or(g.run(p.build), g.checkOutputs())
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

func (p *Program) past() past { return past{p.histories, p.graph.watched} }

// switchTo makes g the graph that runs.
func (p *Program) switchTo(ctx context.Context, g *Graph) (err error) {
	var next *compiled
	if p.loaded == nil || !p.loaded.serves(&g.shape) {
		if next, err = p.await(ctx, &g.shape); err != nil {
			return err
		}
	}
	p.letGo(&p.awaited)
	p.keepHistories(g.histories)
	p.keepTables(g.tables)
	if next == nil {
		p.refit(g)
	} else if err := p.load(next, g); err != nil {
		return err
	}
	p.graph, p.spare = g, p.graph
	p.warner.tell(g.shape.Warnings)
	return nil
}

// A retiree is something that frames up to a count may still be using.
type retiree struct {
	device.Resource
	until uint64
}

// retire frees images and buffers once the frames recorded so far have finished.
func (p *Program) retire(resources ...device.Resource) {
	for _, r := range resources {
		if r != (device.Resource{}) {
			p.retired = append(p.retired, retiree{r, p.recorded})
		}
	}
	p.collect(p.finished)
}

// collect takes note that so many frames have finished.
func (p *Program) collect(finished uint64) {
	p.finished = max(p.finished, finished)
	p.retired = slices.DeleteFunc(p.retired, func(r retiree) bool {
		if r.until <= p.finished {
			r.Image.Close()
			r.Buffer.Close()
		}
		return r.until <= p.finished
	})
}

// Close frees what the program holds on its device. Closing again does nothing.
func (p *Program) Close() {
	if p == nil {
		return
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.closed || p.dev == nil {
		return
	}
	for i := range p.views {
		p.views[i].Load().Close()
	}
	for _, s := range p.slots {
		s.close()
	}
	p.collect(p.recorded)
	p.retire(p.unload()...)
	p.keepHistories(nil)
	p.keepTables(nil)
	p.letGo(&p.awaited)
	p.letGo(&p.planned)
	if !p.isView {
		p.pool.close()
	}
	p.closed, p.slots = true, nil
}
