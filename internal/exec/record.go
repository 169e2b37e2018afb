package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
)

// A hostSlot is what a slot needs to be recorded for a host.
type hostSlot struct {
	commands    gpu.Commands
	transitions []gpu.Transition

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
	last    gpu.Resource // that held it
}

var errRecords = errors.New("the program was loaded with Options.Slots, so it can only be recorded")

// Record adds one frame to a host's command buffer. setPorts describes the host's images.
func (p *Program) Record(commandBuffer uintptr, slot int, setPorts func(*Ports) error) error {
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
	if err := setPorts(&p.ports); err != nil {
		return err
	}
	if err := s.host.listTransitions(&p.ports); err != nil {
		return err
	}
	if err := p.refresh(context.Background()); err != nil {
		return err
	}
	if err := p.bindHost(s); err != nil {
		return err
	}
	c := &s.host.commands
	c.Attach(p.dev, commandBuffer)
	// Acquiring checks the command buffer and every image before it records.
	c.Acquire(s.host.transitions)
	if c.Err() != nil {
		return c.Err()
	}
	if s.timer != nil {
		c.StartTimer(s.timer)
	}
	p.copyStaged(c, s, plan.Input)
	p.setUp(c, s)
	s.dispatch(c)
	s.recordReadbacks(c)
	p.copyStaged(c, s, plan.Output)
	s.mark(c)
	c.Release(s.host.transitions)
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

// listTransitions lists each image once. Of one that is both, the input's Before and the output's After count.
func (h *hostSlot) listTransitions(ports *Ports) error {
	h.transitions = h.transitions[:0]
	return cmp.Or(h.addTransitions(plan.Input, ports.Inputs), h.addTransitions(plan.Output, ports.Outputs))
}

func (h *hostSlot) addTransitions(role plan.Role, ports []Port) error {
	for i := range ports {
		given, chroma := ports[i].Binding, ports[i].Video.Images[1:]
		for _, img := range [...]*gpu.Image{given.Image, chroma[0], chroma[1]} {
			if img == nil {
				break
			}
			at := h.transitionOf(img)
			if at < 0 {
				at = len(h.transitions)
				h.transitions = append(h.transitions, gpu.Transition{
					Image: img, Before: given.Before, After: given.Before, OnlySampled: true,
				})
			}
			// No plan loads a host's input as a storage image.
			if role == plan.Output || !ports[i].IsBound() {
				h.transitions[at].OnlySampled = false
			}
			h.transitions[at].After = cmp.Or(given.After, h.transitions[at].After)
			if h.transitions[at].After.Layout == 0 {
				return fmt.Errorf("%v %q: it needs a layout to be left in: set After", role, ports[i].Name)
			}
		}
	}
	return nil
}

func (h *hostSlot) transitionOf(img *gpu.Image) int {
	return slices.IndexFunc(h.transitions, func(t gpu.Transition) bool { return t.Image == img })
}

// bindHost binds the host's images, or staging images and buffers for those that must be copied.
func (p *Program) bindHost(s *slot) (err error) {
	if err := s.adopt(p.loaded, p.options.Timing); err != nil {
		return err
	}
	s.discards = s.discards[:0]
	for i := range p.loaded.plan.Resources {
		r := &p.loaded.plan.Resources[i]
		if !r.IsPort() {
			continue
		}
		given, size := p.ports.of(r), p.loaded.extents.Sizes[i]
		img := given.Binding.Image
		if img == nil {
			return fmt.Errorf("the output %q has no image", r.Name)
		}
		if r.Role == plan.Output && size != given.Size {
			return fmt.Errorf("output %q is %dx%d, but its image or rectangle is %dx%d: add a scale effect",
				r.Name, size.X, size.Y, given.Size.X, given.Size.Y)
		}
		if given.isVideo() {
			if s.resources[i].Buffer, err = s.stagingBuffer(r); err != nil {
				return err
			}
			continue
		}
		if !given.Host.Staged {
			s.resources[i] = gpu.Resource{Image: img, Layout: s.host.transitions[s.host.transitionOf(img)].During().Layout}
			continue
		}
		if img, err = s.stagingImage(r, img.Size()); err != nil {
			return err
		}
		if r.Role == plan.Output {
			s.discards = append(s.discards, img)
		}
		s.resources[i] = gpu.Resource{Image: img}
	}
	return p.bind(s)
}

func (s *slot) stagingImage(r *plan.Resource, size image.Point) (_ *gpu.Image, err error) {
	m := s.memoryOf(portKey{r.Name, r.Role})
	if m.image == nil || m.image.Format() != r.Format || m.image.Size() != size {
		m.close()
		m.image, err = s.dev.NewImage(r.Name, r.Format, size)
	}
	return m.image, err
}

func (s *slot) stagingBuffer(r *plan.Resource) (_ *gpu.Buffer, err error) {
	m := s.memoryOf(portKey{r.Name, r.Role})
	if m.local == nil || m.local.Size() != r.Range() {
		m.close()
		m.local, err = s.dev.NewBuffer(r.Name, r.Range(), gpu.Local)
	}
	return m.local, err
}

// copyStaged copies the inputs or the outputs that shaders cannot bind.
func (p *Program) copyStaged(c *gpu.Commands, s *slot, role plan.Role) {
	for i := range s.loaded.plan.Resources {
		r := &s.loaded.plan.Resources[i]
		if r.Role != role {
			continue
		}
		given, staging := p.ports.of(r), s.resources[i]
		picture := image.Rectangle{Max: given.Size}.Add(given.Host.Corner)
		switch {
		case given.isVideo() && role == plan.Input:
			c.CopyVideo(gpu.FromImages, given.Video, s.packedFrame(i))
		case given.isVideo():
			c.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
			c.CopyVideo(gpu.ToImages, given.Video, s.packedFrame(i))
		case given.Host.Staged && role == plan.Input:
			c.Barrier(0, gpu.Transfer, staging.Image) // the slot's last frame has finished
			c.CopyRect(staging.Image, given.Binding.Image, picture)
		case given.Host.Staged:
			c.CopyRect(given.Binding.Image, staging.Image, picture)
		}
	}
}

func (p *Program) noteUndo(s *slot) {
	h := &s.host
	h.discardable, h.frame, h.clock, h.earlier, h.uploaded = true, s.frame, p.Clock(), p.newest, h.uploaded[:0]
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

// Discard undoes a slot's recording, which will never be submitted.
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
		past.state.Valid = past.state.Valid && past.history.pair[past.state.previous] == past.last
		p.setState(past.history, past.state)
	}
	p.SetClock(h.clock)
	for _, t := range h.uploaded {
		t.pending = true
	}
	s.frame, s.version, s.timed, s.readbackPending = h.frame, 0, false, false
	h.discardable, p.newest = false, h.earlier
	return nil
}
