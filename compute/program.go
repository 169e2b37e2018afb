package compute

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkfx/vkfx/device"
)

// Tuning is the kind of device that kernels are shaped for. Both run on any
// device, and give the same picture within tolerance.
type Tuning uint8

// The tunings.
const (
	Auto Tuning = iota // CPU on a software device, and else GPU
	GPU
	CPU
)

func (t Tuning) String() string { return [...]string{"auto", "gpu", "cpu"}[min(t, CPU)] }

// Options say how a graph is compiled and run.
type Options struct {
	Tuning Tuning

	// Linear makes the working space linear light, whatever the input.
	Linear bool

	// NoOptimize gives every step a dispatch, an image and a barrier of its own,
	// as a chain of Blits would.
	NoOptimize bool

	// Timing measures every dispatch, for [Program.Timings].
	Timing bool
	// Slots is how many frames a host may have in flight, up to 64. With any, the
	// program is for [Program.Record], and cannot run frames itself.
	Slots int
}

// A Program runs a graph on a device. It is safe for concurrent use, and runs
// one call at a time. Its builder, and a stream's functions, may call only
// Update, Reset, SetClock and Timings.
type Program struct {
	dev    *device.Device
	build  func(*Graph)
	traits traits

	stale, reset atomic.Bool
	timings      lastTimings
	clock        nextClock

	lock            sync.Mutex
	closed          bool
	inputs, outputs []port // of the frame at hand
	graph, spare    *Graph
	stage           *stage
	histories       []*history
	tables          tableSet
	slots           []*slot
	newest          *slot // whose recording can be discarded

	numbers []float32
	version int // of numbers

	recorded, finished uint64 // counts of frames
	retired            []retiree
}

// A retiree is something that frames up to a count may still be using.
type retiree struct {
	closer
	until uint64
}

type closer interface{ Close() }

// Load makes a program from a builder. The builder first runs when the inputs
// are known, and again when their layouts change or [Program.Update] is called.
func Load(dev *device.Device, build func(*Graph), o Options) (*Program, error) {
	if err := dev.Err(); err != nil {
		return nil, err
	}
	if build == nil {
		return nil, errNoBuilder
	}
	if o.Slots < 0 || o.Slots > maxSlotsInFlight || o.Tuning > CPU {
		return nil, fmt.Errorf("the options need 0 to %d slots and a known tuning", maxSlotsInFlight)
	}
	info := dev.Info()
	t := traits{
		software:      info.Type == device.Software,
		rgba16:        dev.Supports(device.RGBA16).Store && dev.Supports(device.RGBA16).Sample,
		filters32:     dev.Supports(device.RGBA32F).Filter,
		storageBuffer: info.Limits.StorageBuffer,
	}
	if t.software {
		o.Tuning = cmp.Or(o.Tuning, CPU)
	}
	o.Tuning = cmp.Or(o.Tuning, GPU)
	return &Program{dev: dev, build: build, traits: t, graph: &Graph{options: o}, spare: &Graph{options: o}}, nil
}

// Update makes the builder run again before the next frame, to pick up changed
// parameters. Unless the graph's shape changes, that builds and allocates nothing.
func (p *Program) Update() { p.stale.Store(true) }

// Reset forgets every history before the next frame, as at a cut.
func (p *Program) Reset() { p.reset.Store(true) }

// Outputs returns the layouts that the graph gives its outputs for these inputs:
// the first colour input's, with the size and the alpha of the result. It also
// does the compiling that the first frame would otherwise wait for.
func (p *Program) Outputs(inputs Layouts) (Layouts, error) {
	plan, err := p.Plan(inputs)
	if err != nil {
		return nil, err
	}
	return plan.Layouts(Output), nil
}

// Plan returns what would run on this device for these inputs. Do not change it.
func (p *Program) Plan(inputs Layouts) (*Plan, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.inputs, p.outputs = portsOf(p.inputs[:0], inputs), p.outputs[:0]
	if err := p.prepare(); err != nil {
		return nil, err
	}
	return p.stage.plan, nil
}

var errClosed = fmt.Errorf("the program was %w", device.ErrClosed)

// prepare brings the stage and the numbers up to date with the builder.
func (p *Program) prepare() error {
	if p.closed || p.dev == nil {
		return errClosed
	}
	if err := p.dev.Err(); err != nil {
		return err
	}
	if p.reset.Swap(false) {
		for _, h := range p.histories {
			p.setState(h, historyState{})
		}
	}
	clock := p.clock.read()
	if !p.stale.Swap(false) && p.stage != nil && (!p.graph.ticks || p.graph.clock == clock) && slices.Equal(p.inputs, p.graph.inputs) && slices.Equal(p.outputs, p.graph.outputs) {
		return nil
	}

	g := p.spare
	g.inputs, g.outputs, g.past = append(g.inputs[:0], p.inputs...), append(g.outputs[:0], p.outputs...), p.histories
	g.clock = clock
	err := g.run(p.build)
	if err == nil && (p.stage == nil || !g.sameShape(p.graph)) {
		err = p.restage(g)
	}
	if err != nil {
		p.stale.Store(true)
		return err
	}
	p.graph, p.spare = g, p.graph
	p.numbers = p.stage.plan.appendNumbers(p.numbers[:0], g)
	p.version++
	return nil
}

// setState changes a history, and has the builder run again if it could tell.
func (p *Program) setState(h *history, s historyState) {
	if h.valid != s.valid || h.form != s.form {
		p.stale.Store(true)
	}
	h.historyState = s
}

// retire frees images once the frames recorded so far have finished.
func (p *Program) retire(images ...*device.Image) {
	for _, img := range images {
		if img != nil {
			p.retired = append(p.retired, retiree{img, p.recorded})
		}
	}
	p.collect(p.finished)
}

// collect takes note that so many frames have finished.
func (p *Program) collect(finished uint64) {
	p.finished = max(p.finished, finished)
	p.retired = slices.DeleteFunc(p.retired, func(r retiree) bool {
		if r.until <= p.finished {
			r.Close()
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
	for _, s := range p.slots {
		s.close()
	}
	p.collect(p.recorded)
	p.retire(p.stage.allImages()...)
	for _, h := range p.histories {
		p.retire(h.images[:]...)
	}
	p.retireTables()
	p.closed, p.slots, p.stage, p.histories = true, nil, nil, nil
}
