package exec

import (
	"fmt"
	"sync"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/link"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// MaxSlots is how many frames may be in flight.
const MaxSlots = 64

// A slot is what one frame in flight has to itself. Nothing in it changes until
// that frame has finished.
type slot struct {
	dev     *gpu.Device
	batches [gpu.DownloadQueue + 1]*gpu.Batch
	frame   uint64 // the count of frames, as of its last

	asyncTransfer bool       // whether that frame's copies are on the transfer queues
	slow          bool       // whether it kept the CPU waiting for long
	taken         bool       // by a frame that was started
	fetching      sync.Mutex // held while that is waited for

	memory  map[portKey]*portMemory
	imports map[portKey]importedFrame // of the call at hand, in the place of mapped memory
	outputs pixel.Frames

	loaded   *loaded // that the rest was made for
	steps    []*gpu.Bindings
	uniforms *gpu.Buffer
	version  int // of the uniforms in the buffer
	timer    *gpu.Timer
	timed    bool // whether the timer holds a frame not yet read

	resources       []gpu.Resource // by the plan's index
	readbacks       []readback
	readbackPending bool // whether they hold a frame not yet read

	host hostSlot

	// Scratch, kept so that a frame allocates nothing.
	bound                   []gpu.Resource
	discards, clearedImages []*gpu.Image
	clearedBuffers          []*gpu.Buffer
}

// slot returns the program's slot i.
func (p *Program) slot(i int) *slot {
	for len(p.slots) <= i {
		p.slots = append(p.slots, &slot{
			dev: p.dev, memory: map[portKey]*portMemory{}, imports: map[portKey]importedFrame{}, outputs: pixel.Frames{},
		})
	}
	return p.slots[i]
}

// begin starts a recording on one of the device's own queues.
func (s *slot) begin(q gpu.Queue) (_ *gpu.Commands, err error) {
	if s.batches[q] == nil {
		if s.batches[q], err = s.dev.NewBatch(q); err != nil {
			return nil, err
		}
	}
	return s.batches[q].Begin()
}

// wait returns when the slot's dispatches have finished.
func (s *slot) wait() error {
	if b := s.batches[gpu.ComputeQueue]; b != nil {
		return b.Wait()
	}
	return nil
}

// adopt makes the slot's objects fit a plan.
func (s *slot) adopt(l *loaded, timing bool) (err error) {
	if s.loaded == l {
		return nil
	}
	s.release()
	for i, pipeline := range l.pipelines {
		b, err := pipeline.NewBindings()
		if err != nil {
			return err
		}
		b.SetLabel(l.plan.Steps[i].Name)
		s.steps = append(s.steps, b)
	}
	if s.uniforms, err = s.dev.NewBuffer("uniforms", 4*max(l.plan.Uniforms, 1), gpu.Local); err != nil {
		return err
	}
	if timing {
		if s.timer, err = s.dev.NewTimer(len(s.steps) + 2); err != nil {
			return err
		}
	}
	s.loaded, s.resources = l, make([]gpu.Resource, len(l.plan.Resources))
	return nil
}

func (s *slot) release() {
	for _, b := range s.steps {
		b.Close()
	}
	s.uniforms.Close()
	s.timer.Close()
	s.loaded, s.steps, s.timer, s.timed, s.version = nil, nil, nil, false, 0
}

func (s *slot) close() {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	for _, b := range s.batches {
		b.Close()
	}
	s.release()
	for _, n := range s.readbacks[:cap(s.readbacks)] {
		n.mapped.Close()
	}
	for _, m := range s.memory {
		m.close()
	}
}

func (s *slot) mark(c *gpu.Commands) {
	if s.timer != nil {
		c.Mark(s.timer)
	}
}

// bind readies the slot for [Program.setUp], and records nothing. Its resources
// must already hold the inputs and outputs, and its discards those of the outputs
// that are vkfx's own images.
func (p *Program) bind(s *slot) (err error) {
	planned := s.loaded.plan
	s.clearedImages, s.clearedBuffers = s.clearedImages[:0], s.clearedBuffers[:0]
	for i := range planned.Resources {
		switch r := &planned.Resources[i]; r.Role {
		case plan.Transient:
			err = p.bindOverwritten(s, i, &s.loaded.transients[i])
		case plan.HistoryWrite:
			h := p.histories[r.Index]
			err = p.bindOverwritten(s, i, &h.pair[1-h.previous])
		case plan.HistoryRead, plan.Stored:
			err = p.bindPrevious(s, i, p.histories[r.Index])
		case plan.Lookup:
			s.resources[i], err = p.tables[r.Index].resource(p.dev)
		default:
		}
		if err != nil {
			return err
		}
	}
	for i, b := range s.steps {
		step := &planned.Steps[i]
		s.bound = s.bound[:0]
		for _, binding := range s.loaded.pipelines[i].Module().Bindings {
			r := gpu.Resource{Buffer: s.uniforms, Offset: 4 * step.Uniforms.At, Size: 4 * step.Uniforms.Count}
			if binding.Number != link.ParametersBinding {
				r = s.resources[step.Bound[binding.Number]]
				r.Sampling = gpu.Sampling(step.Sampled[binding.Number])
			}
			s.bound = append(s.bound, r)
		}
		if err := b.Set(s.bound); err != nil {
			return fmt.Errorf("%s: %w", step.Name, err)
		}
	}
	return p.bindReadbacks(s)
}

// bindOverwritten gives the plan's resource i something that the frame makes anew.
func (p *Program) bindOverwritten(s *slot, i int, r *gpu.Resource) error {
	err := p.satisfy(p.requestFor(i, r))
	s.resources[i] = *r
	if r.Image != nil {
		s.discards = append(s.discards, r.Image)
	} else if s.loaded.plan.Resources[i].StartsAsZeroes() {
		s.clear(*r)
	}
	return err
}

// bindPrevious gives the plan's resource i the last frame of a history, or zeroes.
func (p *Program) bindPrevious(s *slot, i int, h *history) (err error) {
	last := &h.pair[h.previous]
	if n := p.requestFor(i, last); !h.Valid || !n.satisfiedBy(*last) {
		err = p.satisfy(n)
		s.clear(*last)
	}
	s.resources[i] = *last
	return err
}

func (s *slot) clear(r gpu.Resource) {
	if r.Image != nil {
		s.clearedImages = append(s.clearedImages, r.Image)
	} else {
		s.clearedBuffers = append(s.clearedBuffers, r.Buffer)
	}
}

// setUp records what comes before the plan's steps.
func (p *Program) setUp(c *gpu.Commands, s *slot) {
	if len(s.clearedImages)+len(s.clearedBuffers) > 0 {
		c.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer, s.clearedImages...)
	}
	for _, img := range s.clearedImages {
		c.Clear(img)
	}
	for _, b := range s.clearedBuffers {
		c.ClearBuffer(b)
	}
	for _, t := range p.tables {
		if t.pending {
			t.upload(c)
		}
	}
	if s.version != p.version {
		c.Update(s.uniforms, p.uniforms)
	}
	c.Barrier(gpu.Compute|gpu.Transfer, gpu.Compute, s.discards...)
	s.mark(c)
}

// dispatch records the steps.
func (s *slot) dispatch(c *gpu.Commands) {
	for i := range s.loaded.plan.Steps {
		step := &s.loaded.plan.Steps[i]
		if step.Barrier {
			c.Barrier(gpu.Compute, gpu.Compute)
		}
		c.Dispatch(s.steps[i], s.loaded.extents.Groups[i])
		s.mark(c)
	}
}

// commit takes note that the slot's recording will run.
func (p *Program) commit(s *slot) {
	p.recorded++
	for _, t := range p.tables {
		t.pending = false
	}
	p.advanceClock()
	s.frame, s.version, s.timed, s.readbackPending = p.recorded, p.version, s.timer != nil, true
	resources := s.loaded.plan.Resources
	for i, h := range p.histories {
		next := historyState{}
		for j := range resources {
			if r := &resources[j]; r.Role == plan.HistoryWrite && r.Index == i {
				next = historyState{p.graph.Histories[i].Next, 1 - h.previous}
			} else if r.Role == plan.Stored && r.Index == i {
				next = historyState{p.graph.Histories[i].Next, h.previous}
			}
		}
		p.setState(h, next)
	}
}

// finish takes note that the slot's last frame has finished.
func (p *Program) finish(s *slot) error {
	if s.readbackPending && s.frame > p.finished {
		p.published.read(s.readbacks)
	}
	s.readbackPending = false
	p.collect(s.frame)
	if !s.timed {
		return nil
	}
	s.timed = false
	return p.timings.read(s.timer, s.loaded.plan)
}
