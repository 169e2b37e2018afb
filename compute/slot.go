package compute

import (
	"fmt"
	"math"

	"github.com/vkfx/vkfx/device"
)

// A slot is what one frame in flight has to itself. Nothing in it changes until
// that frame has finished.
type slot struct {
	dev   *device.Device
	batch *device.Batch
	frame uint64 // the count of frames, as of its last

	staging map[stagingKey]*staging
	outputs Frames

	stage              *stage // that the rest was made for
	steps              []*device.Bindings
	numbers, unwritten *device.Buffer
	version            int // of the numbers in the buffer
	timer              *device.Timer
	timed              bool // whether the timer holds a frame not yet read

	resources []device.Resource // by the plan's index

	host hostSlot

	// Scratch, kept so that a frame allocates nothing.
	scratch  []device.Resource
	discards []*device.Image
	push     []uint32
}

// slot returns the program's slot i.
func (p *Program) slot(i int) *slot {
	for len(p.slots) <= i {
		p.slots = append(p.slots, &slot{dev: p.dev, staging: map[stagingKey]*staging{}, outputs: Frames{}})
	}
	return p.slots[i]
}

// begin starts a recording on the device's own queue.
func (s *slot) begin() (_ *device.Commands, err error) {
	if s.batch == nil {
		if s.batch, err = s.dev.NewBatch(); err != nil {
			return nil, err
		}
	}
	return s.batch.Begin()
}

// adopt makes the slot's objects fit the program's stage.
func (s *slot) adopt(st *stage, timing bool) (err error) {
	if s.stage == st {
		return nil
	}
	s.release()
	last := 0
	for i, pipeline := range st.pipelines {
		b, err := pipeline.NewBindings()
		if err != nil {
			return err
		}
		s.steps, last = append(s.steps, b), max(last, st.plan.Steps[i].offset)
	}
	if s.numbers, err = s.dev.NewBuffer("numbers", 4*(last+blockNumbers), device.Local); err != nil {
		return err
	}
	if s.unwritten, err = s.dev.NewBuffer("unwritten", 4*alignNumbers*len(s.steps), device.Local); err != nil {
		return err
	}
	if timing {
		if s.timer, err = s.dev.NewTimer(len(s.steps) + 2); err != nil {
			return err
		}
	}
	s.stage, s.resources = st, make([]device.Resource, len(st.plan.Resources))
	return nil
}

func (s *slot) release() {
	for _, b := range s.steps {
		b.Close()
	}
	s.numbers.Close()
	s.unwritten.Close()
	s.timer.Close()
	s.stage, s.steps, s.timer, s.timed, s.version = nil, nil, nil, false, 0
}

func (s *slot) close() {
	s.batch.Close()
	s.release()
	for _, st := range s.staging {
		st.close()
	}
}

func (s *slot) mark(c *device.Commands) {
	if s.timer != nil {
		c.Mark(s.timer)
	}
}

// bind readies the slot for [Program.dispatch], and records nothing. Its resources
// must already hold the inputs and outputs, and its discards those of the outputs
// that are vkfx's own images.
func (p *Program) bind(s *slot) error {
	st := s.stage
	s.discards = append(s.discards, st.blank)
	for i, r := range st.plan.Resources {
		img, fresh := st.transients[i], true
		switch r.Role {
		case HistoryRead:
			h := p.histories[r.history]
			img, fresh = h.images[h.previous], !h.valid
		case HistoryWrite:
			h := p.histories[r.history]
			img = h.images[1-h.previous]
		}
		if img != nil {
			if s.resources[i] = (device.Resource{Image: img}); fresh {
				s.discards = append(s.discards, img)
			}
		}
	}
	for i, b := range s.steps {
		s.scratch = s.bindings(s.scratch[:0], i, p.graph.Tuning(), p.tables.local)
		if err := b.Set(s.scratch); err != nil {
			return fmt.Errorf("%s: %w", st.plan.Steps[i].Name, err)
		}
		if st.unwritten[i] != nil {
			s.discards = append(s.discards, st.unwritten[i])
		}
	}

	return nil
}

// dispatch records the plan.
func (p *Program) dispatch(c *device.Commands, s *slot) {
	st := s.stage
	p.tables.upload(c)
	if s.version != p.version {
		c.Update(s.numbers, p.numbers)
	}
	c.Barrier(device.Compute|device.Transfer, device.Compute, s.discards...)
	s.mark(c)
	for i := range st.plan.Steps {
		step := &st.plan.Steps[i]
		if step.Barrier {
			c.Barrier(device.Compute, device.Compute)
		}
		s.push = s.push[:0]
		if !step.pass.kernel.Hooked {
			for _, v := range p.graph.values(step.pass.args) {
				s.push = append(s.push, math.Float32bits(v))
			}
		}
		c.Dispatch(s.steps[i], s.push, step.Groups)
		s.mark(c)
	}
}

// commit takes note that the slot's recording will run.
func (p *Program) commit(s *slot) {
	p.recorded++
	p.tables.pending = false
	p.clock.advance()
	s.frame, s.version, s.timed = p.recorded, p.version, s.timer != nil
	for i, h := range p.histories {
		next := historyState{}
		for _, r := range s.stage.plan.Resources {
			if r.Role == HistoryWrite && r.history == i {
				next = historyState{valid: true, form: p.graph.histories[i].form, previous: 1 - h.previous}
			}
		}
		p.setState(h, next)
	}
}

// finish takes note that the slot's last frame has finished.
func (p *Program) finish(s *slot) error {
	p.collect(s.frame)
	if !s.timed {
		return nil
	}
	s.timed = false
	return p.timings.read(s.timer, s.stage.plan)
}
