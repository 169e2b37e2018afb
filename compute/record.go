package compute

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/device"
)

// A hostSlot is what a slot needs to be recorded for a host.
type hostSlot struct {
	commands device.Commands
	loans    []device.Loan

	// What the last recording changed, for Discard to put back.
	discardable bool
	frame       uint64
	clock       Clock
	earlier     *slot
	uploaded    *device.Buffer
	histories   []pastHistory
}

type pastHistory struct {
	history *history
	state   historyState
}

var errRecords = errors.New("the program was loaded with Options.Slots, so it can only be recorded")

// Record adds one frame to a host's command buffer, outside any render pass. It
// never waits, and once warm allocates nothing. If it fails, it has added nothing.
//
// slot counts from 0, below [Options.Slots]. Recording a slot promises that its
// last recording has finished or was discarded. Each recording must be submitted
// once, in order and to one queue, or else be given to [Program.Discard].
//
// It overwrites the bound compute pipeline, compute descriptor set 0 and the push
// constants. docs/embedding.md has the whole contract.
func (p *Program) Record(commandBuffer uintptr, slot int, dst, src HostImages) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	s, err := p.hostSlot(slot)
	if err != nil {
		return err
	}
	s.host.discardable = false
	if err := p.finish(s); err != nil {
		return err
	}
	if err := p.acceptHost(s, dst, src); err != nil {
		return err
	}
	if err := p.stageHost(s, dst, src); err != nil {
		return err
	}
	c := &s.host.commands
	c.Attach(p.dev, commandBuffer)
	// Borrowing checks the command buffer and every image before it records.
	if c.Borrow(s.host.loans); c.Err() != nil {
		return c.Err()
	}
	if s.timer != nil {
		c.StartTimer(s.timer)
	}
	s.copyStandIns(c, Input, src)
	p.dispatch(c, s)
	s.copyStandIns(c, Output, dst)
	s.mark(c)
	if c.Return(s.host.loans); c.Err() != nil {
		return c.Err()
	}
	p.noteUndo(s)
	p.commit(s)
	return nil
}

func (p *Program) hostSlot(i int) (*slot, error) {
	if p.closed || p.dev == nil {
		return nil, errClosed
	}
	if slots := p.graph.options.Slots; i < 0 || i >= slots {
		return nil, fmt.Errorf("there is no slot %d: the program was loaded with Options.Slots = %d", i, slots)
	}
	return p.slot(i), nil
}

// acceptHost prepares the program for these images, and lists the slot's loans.
func (p *Program) acceptHost(s *slot, dst, src HostImages) (err error) {
	s.host.loans = s.host.loans[:0]
	if p.inputs, err = s.host.lend(p.inputs[:0], Input, src); err != nil {
		return err
	}
	if p.outputs, err = s.host.lend(p.outputs[:0], Output, dst); err != nil {
		return err
	}
	for i := range p.outputs {
		out := &p.outputs[i]
		for j := range p.inputs {
			if in := &p.inputs[j]; dst[out.name].Image == src[in.name].Image && !in.host.copied && !out.host.copied {
				in.host.shared, out.host.shared = true, true
			}
		}
		for _, other := range p.outputs[:i] {
			if dst[out.name].Image == dst[other.name].Image {
				return fmt.Errorf("the outputs %q and %q are one image", other.name, out.name)
			}
		}
	}
	if err := p.prepare(); err != nil {
		return err
	}
	return p.checkOutputs()
}

func (p *Program) checkOutputs() error {
	for _, out := range p.outputs {
		if p.graph.find(outputNode, out.name) == 0 {
			return fmt.Errorf("the graph has no output %q", out.name)
		}
	}
	return nil
}

// lend appends the images' ports, and adds each image to the loans once.
func (h *hostSlot) lend(ports []port, role Role, images HostImages) ([]port, error) {
	for name, img := range images {
		p, err := img.port(name, role)
		if err != nil {
			return ports, fmt.Errorf("%v %q: %w", role, name, err)
		}
		at := slices.IndexFunc(h.loans, func(l device.Loan) bool { return l.Image == img.Image })
		if at < 0 {
			at, h.loans = len(h.loans), append(h.loans, device.Loan{Image: img.Image, Before: img.Before, After: img.Before})
		}
		if img.After != (device.State{}) {
			h.loans[at].After = img.After
		}
		if h.loans[at].After.Layout == 0 {
			return ports, fmt.Errorf("%v %q: it needs a layout to be left in: set After", role, name)
		}
		ports = append(ports, p)
	}
	return sorted(ports), nil
}

// stageHost binds the host's images, or stand-ins for those that must be copied.
func (p *Program) stageHost(s *slot, dst, src HostImages) (err error) {
	if err := s.adopt(p.stage, p.graph.options.Timing); err != nil {
		return err
	}
	s.discards = s.discards[:0]
	for i, r := range p.stage.plan.Resources {
		img := src[r.Name].Image
		switch r.Role {
		case Input:
		case Output:
			if img = dst[r.Name].Image; img == nil {
				return fmt.Errorf("the output %q has no image", r.Name)
			} else if size := img.Size(); size != r.Size {
				return fmt.Errorf("output %q is %dx%d, but its image is %dx%d: add a scale effect", r.Name, r.Size.X, r.Size.Y, size.X, size.Y)
			}
		default:
			continue
		}
		if r.layout.host.copied {
			if img, err = s.standIn(r); err != nil {
				return err
			}
			if r.Role == Output {
				s.discards = append(s.discards, img)
			}
		}
		s.resources[i] = device.Resource{Image: img}
	}
	return p.bind(s)
}

func (s *slot) standIn(r Resource) (_ *device.Image, err error) {
	st := s.stagingOf(stagingKey{r.Name, r.Role})
	if st.image == nil || st.image.Format() != r.image || st.image.Size() != r.Size {
		st.close()
		st.image, err = s.dev.NewImage(r.Name, r.image, r.Size)
	}
	return st.image, err
}

func (s *slot) copyStandIns(c *device.Commands, role Role, images HostImages) {
	for i, r := range s.stage.plan.Resources {
		switch standIn := s.resources[i].Image; {
		case r.Role != role || !r.layout.host.copied:
		case role == Input:
			c.CopyImage(standIn, images[r.Name].Image)
		default:
			c.CopyImage(images[r.Name].Image, standIn)
		}
	}
}

func (p *Program) noteUndo(s *slot) {
	h := &s.host
	h.discardable, h.frame, h.clock, h.earlier, h.uploaded = true, s.frame, p.clock.read(), p.newest, nil
	if p.newest = s; p.tables.pending {
		h.uploaded = p.tables.local
	}
	h.histories = h.histories[:0]
	for _, past := range p.histories {
		h.histories = append(h.histories, pastHistory{past, past.historyState})
	}
}

// Discard says that a slot's recording will never be submitted. History, the
// clock and pending uploads go back to how they were before it. Later recordings
// build on earlier ones, so discard the newest first.
func (p *Program) Discard(slot int) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	s, err := p.hostSlot(slot)
	if err != nil {
		return err
	}
	h := &s.host
	if !h.discardable || s != p.newest {
		return fmt.Errorf("slot %d does not hold the newest recording, which must be discarded first", slot)
	}
	for _, past := range h.histories {
		p.setState(past.history, past.state)
	}
	p.SetClock(h.clock)
	p.tables.pending = p.tables.pending || h.uploaded != nil && h.uploaded == p.tables.local
	s.frame, s.version, s.timed = h.frame, 0, false
	h.discardable, p.newest = false, h.earlier
	return nil
}
