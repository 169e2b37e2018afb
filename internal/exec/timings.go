package exec

import (
	"sync"
	"time"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
)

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
	t.Steps = append(steps[:0], t.Steps...) //nolint:gocritic // the caller's memory is reused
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
