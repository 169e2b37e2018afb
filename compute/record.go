package compute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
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
	uploaded    []*loadedTable
	histories   []pastHistory
}

type pastHistory struct {
	history *history
	state   historyState
	last    device.Resource // that held it
}

var errRecords = errors.New("the program was loaded with Options.Slots, so it can only be recorded")

// Record adds one frame to a host's command buffer, outside any render pass. It
// never waits for the device, and once warm allocates nothing. If it fails, it has
// added nothing. It compiles a new graph's pipelines, unless [Program.Prepare] has, or
// [Options.Background] is set.
//
// slot counts from 0, below [Options.Slots]. Recording a slot promises that its
// last recording has finished or was discarded. Each recording must be submitted
// once, in order and to one queue, or else be given to [Program.Discard].
//
// It overwrites the bound compute pipeline and compute descriptor set 0.
// docs/embedding.md has the whole contract.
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
	if err := p.bindHost(s, dst, src); err != nil {
		return err
	}
	c := &s.host.commands
	c.Attach(p.dev, commandBuffer)
	// Borrowing checks the command buffer and every image before it records.
	c.Borrow(s.host.loans)
	if c.Err() != nil {
		return c.Err()
	}
	if s.timer != nil {
		c.StartTimer(s.timer)
	}
	s.copyStandIns(c, Input, src)
	p.setUp(c, s)
	s.dispatch(c)
	s.post(c)
	s.copyStandIns(c, Output, dst)
	s.mark(c)
	c.Return(s.host.loans)
	if c.Err() != nil {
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
	if slots := p.options.Slots; i < 0 || i >= slots {
		return nil, fmt.Errorf("there is no slot %d: the program was loaded with Options.Slots = %d", i, slots)
	}
	return p.slot(i), nil
}

// acceptHost prepares the program for these images, and lists the slot's loans.
func (p *Program) acceptHost(s *slot, dst, src HostImages) error {
	if err := p.setHost(dst, src); err != nil {
		return err
	}
	s.host.loans = s.host.loans[:0]
	if err := cmp.Or(s.host.lend(Input, src), s.host.lend(Output, dst)); err != nil {
		return err
	}
	return p.refresh(context.Background())
}

// lend adds each image to the loans once.
func (h *hostSlot) lend(role Role, images HostImages) error {
	for name, img := range images {
		at := slices.IndexFunc(h.loans, func(l device.Loan) bool { return l.Image == img.Image })
		if at < 0 {
			at, h.loans = len(h.loans), append(h.loans, device.Loan{Image: img.Image, Before: img.Before, After: img.Before})
		}
		if img.After != (device.State{}) {
			h.loans[at].After = img.After
		}
		if h.loans[at].After.Layout == 0 {
			return fmt.Errorf("%v %q: it needs a layout to be left in: set After", role, name)
		}
	}
	return nil
}

// bindHost binds the host's images, or stand-ins for those that must be copied.
func (p *Program) bindHost(s *slot, dst, src HostImages) (err error) {
	if err := s.adopt(p.loaded, p.options.Timing); err != nil {
		return err
	}
	s.discards = s.discards[:0]
	for i, r := range p.loaded.plan.Resources {
		if r.Role != Input && r.Role != Output {
			continue
		}
		img, given := src[r.Name].Image, p.of(&p.loaded.plan.inner.Resources[i])
		if r.Role == Output {
			if img = dst[r.Name].Image; img == nil {
				return fmt.Errorf("the output %q has no image", r.Name)
			} else if size := p.loaded.fit.Sizes[i]; size != given.Size {
				return fmt.Errorf("output %q is %dx%d, but its image or rectangle is %dx%d: add a scale effect", r.Name, size.X, size.Y, given.Size.X, given.Size.Y)
			}
		}
		if given.host.copied {
			if img, err = s.standIn(r, given.host.image, img.Size()); err != nil {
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

func (s *slot) standIn(r Resource, format device.Format, size image.Point) (_ *device.Image, err error) {
	m := s.memoryOf(portKey{r.Name, r.Role})
	if m.image == nil || m.image.Format() != format || m.image.Size() != size {
		m.close()
		m.image, err = s.dev.NewImage(r.Name, format, size)
	}
	return m.image, err
}

func (s *slot) copyStandIns(c *device.Commands, role Role, images HostImages) {
	for i, r := range s.loaded.plan.Resources {
		if r.Role != role || !s.loaded.plan.inner.Resources[i].Port.Host.Copied {
			continue
		}
		to, from := images[r.Name].Image, s.resources[i].Image
		if role == Input {
			to, from = from, to
			c.Barrier(0, device.Transfer, to) // the slot's last frame has finished
		}
		c.CopyRect(to, from, cmp.Or(images[r.Name].Rect, image.Rectangle{Max: to.Size()}))
	}
}

func (p *Program) noteUndo(s *slot) {
	h := &s.host
	h.discardable, h.frame, h.clock, h.earlier, h.uploaded = true, s.frame, p.clock.read(), p.newest, h.uploaded[:0]
	p.newest = s
	for _, t := range p.tables {
		if t.pending {
			h.uploaded = append(h.uploaded, t)
		}
	}
	h.histories = h.histories[:0]
	for _, past := range p.histories {
		h.histories = append(h.histories, pastHistory{past, past.historyState, past.pair[past.previous]})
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
		past.state.valid = past.state.valid && past.history.pair[past.state.previous] == past.last
		p.setState(past.history, past.state)
	}
	p.clock.set(h.clock)
	for _, t := range h.uploaded {
		t.pending = true
	}
	s.frame, s.version, s.timed, s.posted = h.frame, 0, false, false
	h.discardable, p.newest = false, h.earlier
	return nil
}
