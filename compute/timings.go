package compute

import (
	"sync"
	"time"

	"github.com/vkfx/vkfx/device"
)

// Timings say where one frame's time went.
type Timings struct {
	Plan *Plan // nil until a frame has finished with [Options.Timing]

	// Steps has a time for each of the plan's steps, from the device's timestamps.
	// Steps with no barrier between them may overlap, and then share their times.
	Steps []time.Duration

	// Upload and Download are the device's copies, and the CPU's in [Program.Run].
	Upload, Download time.Duration
}

// Total is the time of all the steps.
func (t *Timings) Total() time.Duration {
	var sum time.Duration
	for _, d := range t.Steps {
		sum += d
	}
	return sum
}

// Timings fills t with those of the last frame known to have finished, reusing
// its Steps. It never waits for the device.
func (p *Program) Timings(t *Timings) {
	last := &p.timings
	last.lock.Lock()
	defer last.lock.Unlock()
	steps := t.Steps[:0]
	*t = last.Timings
	steps = append(steps, last.Steps...)
	t.Steps = steps
}

type lastTimings struct {
	lock sync.Mutex
	Timings
	spans []time.Duration
}

// read takes the spans of a timer: the upload, each step, and the download.
func (l *lastTimings) read(timer *device.Timer, plan *Plan) (err error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.spans, err = timer.Spans(l.spans[:0]); err != nil {
		return err
	}
	last := len(l.spans) - 1
	l.Timings = Timings{Plan: plan, Upload: l.spans[0], Steps: append(l.Steps[:0], l.spans[1:last]...), Download: l.spans[last]}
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
