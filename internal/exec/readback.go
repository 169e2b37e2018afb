package exec

import (
	"slices"
	"sync"
	"time"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
)

// Published copies what a published history held in the last frame known to have finished.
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

// A readback is a published history, on its way through a slot's buffer or arrived.
type readback struct {
	name   string
	from   *gpu.Buffer
	mapped *gpu.Buffer
	bytes  []byte
}

type lastReadbacks struct {
	lock sync.Mutex
	all  []readback
}

// resized keeps the memory of entries past the length, for when it grows again.
func resized(all []readback, length int) []readback {
	return slices.Grow(all[:0], length)[:length]
}

// bindReadbacks gives the slot a buffer for each history that its frame publishes.
func (p *Program) bindReadbacks(s *slot) (err error) {
	s.readbacks = s.readbacks[:0]
	for i := range s.resources {
		r := &s.loaded.plan.Resources[i]
		if r.Role != plan.HistoryWrite || !p.graph.Histories[r.Index].Published {
			continue
		}
		s.readbacks = resized(s.readbacks, len(s.readbacks)+1)
		n := &s.readbacks[len(s.readbacks)-1]
		n.name, n.from = r.Name, s.resources[i].Buffer
		if n.mapped == nil || n.mapped.Size() != r.Buffer {
			n.mapped.Close()
			if n.mapped, err = s.dev.NewBuffer(r.Name, r.Buffer, gpu.Mapped); err != nil {
				return err
			}
		}
	}
	return nil
}

// recordReadbacks records the copies, after the steps.
func (s *slot) recordReadbacks(c *gpu.Commands) {
	if len(s.readbacks) == 0 {
		return
	}
	c.Barrier(gpu.Compute, gpu.Transfer)
	for _, n := range s.readbacks {
		c.CopyBuffer(n.mapped, n.from)
	}
	c.Barrier(gpu.Transfer, gpu.CPU)
}

// read takes the readbacks of a frame that has finished.
func (l *lastReadbacks) read(arrived []readback) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.all = resized(l.all, len(arrived))
	for i, n := range arrived {
		l.all[i].name, l.all[i].bytes = n.name, append(l.all[i].bytes[:0], n.mapped.Bytes()...)
	}
}

// Timings say where one frame's time went.
type Timings struct {
	Plan             *plan.Plan
	Steps            []time.Duration
	Upload, Download time.Duration
}

// Timings returns those of the last frame known to have finished, with their Steps in the memory of steps.
func (p *Program) Timings(steps []time.Duration) Timings {
	p.timings.lock.Lock()
	defer p.timings.lock.Unlock()
	t := p.timings.Timings
	t.Steps = append(steps[:0], t.Steps...)
	return t
}

type lastTimings struct {
	lock sync.Mutex
	Timings
	spans []time.Duration
}

// read takes the spans of a timer: the upload, each step, and the download.
func (l *lastTimings) read(timer *gpu.Timer, planned *plan.Plan) (err error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.spans, err = timer.Spans(l.spans[:0]); err != nil {
		return err
	}
	last := len(l.spans) - 1
	l.Timings = Timings{Plan: planned, Upload: l.spans[0], Steps: append(l.Steps[:0], l.spans[1:last]...), Download: l.spans[last]}
	return nil
}

func (l *lastTimings) addCopies(upload, download time.Duration) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.Plan != nil {
		l.Upload += upload
		l.Download += download
	}
}
