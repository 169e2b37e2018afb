package compute

import (
	"slices"
	"sync"

	"github.com/vkfx/vkfx/device"
)

// Publish has each frame copy what a history remembers to where [Program.Published] finds it.
func (g *Graph) Publish(h BufferHistory) {
	if g.owns(h.Previous.value, "Publish") {
		g.histories[h.index].published = true
	}
}

// Published copies what the first published history of that name held in the last frame known to
// have finished, and returns the bytes copied: 0 if there is none. It never waits for the device.
func (p *Program) Published(name string, into []byte) int {
	p.published.lock.Lock()
	defer p.published.lock.Unlock()
	for _, n := range p.published.all {
		if n.name == name {
			return copy(into, n.bytes)
		}
	}
	return 0
}

// A notice is a published history, on its way through a slot's buffer or arrived.
type notice struct {
	name   string
	from   *device.Buffer
	mapped *device.Buffer
	bytes  []byte
}

type lastNotices struct {
	lock sync.Mutex
	all  []notice
}

// resized keeps the memory of entries past the length, for when it grows again.
func resized(all []notice, length int) []notice {
	return slices.Grow(all[:0], length)[:length]
}

// bindNotices gives the slot a buffer for each history that its frame publishes.
func (p *Program) bindNotices(s *slot) (err error) {
	s.notices = s.notices[:0]
	for i := range s.resources {
		r := &s.loaded.plan.inner.Resources[i]
		if r.Role != HistoryWrite || !p.graph.histories[r.Index].published {
			continue
		}
		s.notices = resized(s.notices, len(s.notices)+1)
		n := &s.notices[len(s.notices)-1]
		n.name, n.from = r.Name, s.resources[i].Buffer
		if n.mapped == nil || n.mapped.Size() != r.Buffer {
			n.mapped.Close()
			if n.mapped, err = s.dev.NewBuffer(r.Name, r.Buffer, device.Mapped); err != nil {
				return err
			}
		}
	}
	return nil
}

// post records the copies, after the steps.
func (s *slot) post(c *device.Commands) {
	if len(s.notices) == 0 {
		return
	}
	c.Barrier(device.Compute, device.Transfer)
	for _, n := range s.notices {
		c.CopyBuffer(n.mapped, 0, n.from, 0, n.mapped.Size())
	}
	c.Barrier(device.Transfer, device.CPU)
}

// read takes the notices of a frame that has finished.
func (l *lastNotices) read(posted []notice) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.all = resized(l.all, len(posted))
	for i, n := range posted {
		l.all[i].name, l.all[i].bytes = n.name, append(l.all[i].bytes[:0], n.mapped.Bytes()...)
	}
}
