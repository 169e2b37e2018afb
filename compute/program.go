package compute

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/plan"
)

// Options say how a graph is compiled and run.
type Options struct {
	Tuning Tuning
	// Settings, if any, replace the values of the tuning's knobs. See [ReadSettings].
	Settings *Settings

	// Linear makes the working space linear light, whatever the input.
	Linear bool

	// NoOptimize gives every step a dispatch, an image and a barrier of its own,
	// as a chain of Blits would.
	NoOptimize bool

	// AnySize is for a plan that only shows what a graph reads: its inputs' sizes are placeholders.
	AnySize bool

	// AnyValues keeps effects that their numbers would switch off, so that every frame costs the same. See [Graph.AnyValues].
	AnyValues bool

	// ExtraInputs allows inputs that the graph does not look for. Without it, such a name is an error, unless it is
	// color, depth, mask, motion, normal, overlay or reactive.
	ExtraInputs bool

	// Clock is the frame that [Compile] plans for, which matters to keyframes. A program has [Program.SetClock].
	Clock Clock

	// Timing measures every dispatch, for [Program.Timings].
	Timing bool
	// Slots is how many frames a host may have in flight, up to 64. With any, the
	// program is for [Program.Record], and cannot run frames itself.
	Slots int

	// Background has [Program.Record] wait for no pipeline. New ones are built on other
	// goroutines, and until they are ready it records the graph that it had, with that
	// graph's parameters. If it has none for the images, it returns [ErrNotReady].
	Background bool
}

// A Program runs a graph on a device. It is safe for concurrent use, and runs
// one call at a time. Its builder, and a stream's functions, may call only
// Update, Reset, Clock, SetClock, Published and Timings.
type Program struct {
	runtimeBox
	runtime     exec.Program
	build       func(*Graph)
	environment environment
	described   atomic.Pointer[Plan] // the last that was asked for

	viewLock  sync.Mutex // held to add a view, and to close them all
	views     [MaxViews]atomic.Pointer[Program]
	unrelated atomic.Pointer[Program]
	isView    bool
}

type runtimeBox = opaque.Box[exec.Program]

// Load makes a program from a builder. The builder first runs when the inputs
// are known, and again when their layouts change or [Program.Update] is called.
func Load(dev *device.Device, build func(*Graph), o Options) (*Program, error) {
	if err := dev.Err(); err != nil {
		return nil, err
	}
	switch {
	case build == nil:
		return nil, errNoBuilder
	case o.Slots < 0 || o.Slots > exec.MaxSlots || o.Tuning > CPU:
		return nil, fmt.Errorf("the options need 0 to %d slots and a known tuning", exec.MaxSlots)
	case o.Background && o.Slots == 0:
		return nil, errors.New("Options.Background is for a host, and so needs Options.Slots")
	}
	info, low := dev.Info(), gpu.Of(dev)
	if err := o.tuneFor(info.Type); err != nil {
		return nil, err
	}
	usable := func(f device.Format) bool { return low.Supports(f).Store && low.Supports(f).Sample }
	filters := func(f device.Format) bool { return low.Supports(f).Filter }
	target := plan.Target{
		Optimize: !o.NoOptimize, Knobs: o.knobs(), Software: info.Type == device.Software,
		RGBA16: usable(device.RGBA16), RGB10A2: usable(device.RGB10A2),
		NarrowHalves: usable(device.R16F) && usable(device.RG16F),
		Filters32:    filters(device.RGBA32F) && filters(device.RG32F) && filters(device.R32F),
		FilterBits:   info.Limits.FilterBits, StorageBuffer: info.Limits.StorageBuffer,
	}
	e := environment{
		options: o, filtersOnlyHalves: !target.Filters32, lacks: ^info.Features,
		storageBuffer: target.StorageBuffer, invocations: info.Limits.Invocations,
	}
	p := &Program{build: build, environment: e}
	p.runtimeBox = opaque.New(&p.runtime)
	p.runtime.Open(low, e.builder(build), exec.Options{Target: target, Timing: o.Timing, Slots: o.Slots, Background: o.Background})
	return p, nil
}

// Update makes the builder run again before the next frame, to pick up changed
// parameters. Unless the graph's shape changes, that builds and allocates nothing.
func (p *Program) Update() {
	for v := range p.family {
		v.runtime.Update()
	}
}

// Reset forgets every history before the next frame, as at a cut.
func (p *Program) Reset() {
	for v := range p.family {
		v.runtime.Reset()
	}
}

// WarnTo has the program pass on each message of [Graph.Warn], once. The function may call
// no more of the program than its builder may.
func (p *Program) WarnTo(report func(message string)) { p.runtime.WarnTo(report) }

// Close frees what the program holds on its device. Closing again does nothing.
func (p *Program) Close() {
	if p == nil {
		return
	}
	p.viewLock.Lock()
	defer p.viewLock.Unlock()
	for v := range p.family {
		v.runtime.Close()
	}
}

// MaxViews is how many views a program may have.
const MaxViews = 64

// View returns the program for one of several views, such as an eye or a player's part of the screen.
// It has the same builder, options and pipelines, and its own histories, clock, images and slots. The
// calls Update, Reset, SetClock and Close on p reach all its views.
func (p *Program) View(i int) (*Program, error) {
	if i < 0 || i >= MaxViews || p.isView {
		return nil, fmt.Errorf("a program has the views 0 to %d, and those have none", MaxViews-1)
	}
	p.viewLock.Lock()
	defer p.viewLock.Unlock()
	if err := p.runtime.Err(); err != nil {
		return nil, err
	}
	if p.views[i].Load() == nil {
		v := &Program{environment: p.environment, isView: true}
		v.environment.view = i
		v.runtime.OpenView(&p.runtime, v.environment.builder(p.build))
		p.views[i].Store(v)
	}
	return p.views[i].Load(), nil
}

// Unrelated returns the program for pictures that have nothing to do with each other, such as a server's requests.
// Each of its frames runs as a new program's first would, with no history and with the clock at 0. It leaves p's
// history and clock alone, and is otherwise like a [Program.View].
func (p *Program) Unrelated() (*Program, error) {
	if p.isView {
		return nil, errors.New("a view has no views")
	}
	p.viewLock.Lock()
	defer p.viewLock.Unlock()
	if p.unrelated.Load() == nil {
		if err := p.runtime.Err(); err != nil {
			return nil, err
		}
		v := &Program{environment: p.environment, isView: true}
		v.runtime.OpenUnrelated(&p.runtime, v.environment.builder(p.build))
		p.unrelated.Store(v)
	}
	return p.unrelated.Load(), nil
}

// family yields the program and its views.
func (p *Program) family(yield func(*Program) bool) {
	more := yield(p)
	for i := 0; more && i < MaxViews; i++ {
		if v := p.views[i].Load(); v != nil {
			more = yield(v)
		}
	}
	if v := p.unrelated.Load(); more && v != nil {
		yield(v)
	}
}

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
		if v != p.unrelated.Load() {
			v.runtime.SetClock(exec.Clock(c))
		}
	}
}

// Clock returns the clock of the next frame.
func (p *Program) Clock() Clock { return Clock(p.runtime.Clock()) }
