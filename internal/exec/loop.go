package exec

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

const (
	// A sample is long beside the time to record and submit it, and short enough for rivals to meet the same machine.
	sampleTime         = 20 * time.Millisecond
	softwareSampleTime = 4 * time.Millisecond // a processor does not idle while it records
	maxRepetitions     = 1000
	maxSpans           = 4095 // Metal's largest sample buffer holds 4,096 timestamps

	maxPrimingFrames = 4 // for a graph that changes shape as its histories fill
)

// A Loop times a program's dispatches on a busy device. Each sample is one submission, in which the same frame is
// repeated with no transfer between. Histories pass from one repetition to the next, and parameters stand still.
type Loop struct {
	ring    *Ring
	program *Program
	loaded  *loaded
	entries int

	// These are by the plan's index. An input has a copy for each entry, and an output or a transient has an extent.
	inputs  [][]gpu.Resource
	extents []extent

	Repetitions int // in each sample

	// Separates says that the driver's timestamps tell the dispatches apart.
	Separates bool
}

// A Sample has the mean times of one submission's repetitions.
type Sample struct {
	Steps []time.Duration // zero unless [Loop.Separates]
	Total time.Duration   // of the steps that are not a [plan.Step.Relay]
	Wall  time.Duration   // of the whole submission, on the CPU's clock
}

// Loop runs a program on src until its plan has settled, and takes over its memory but for the histories.
// The program must then run nothing else while the loop is in use.
func (r *Ring) Loop(ctx context.Context, p *Program, src pixel.Frames) (*Loop, error) {
	dst := pixel.Frames{}
	for i := 0; i == 0 || i < maxPrimingFrames && p.stale.Load(); i++ {
		if err := p.runFrame(ctx, dst, src, false); err != nil {
			return nil, err
		}
	}
	l := &Loop{ring: r, program: p, Repetitions: 1, Separates: true}
	if err := l.takeOver(); err != nil {
		return nil, err
	}
	return l, l.calibrate(ctx)
}

// Plan returns what the loop runs.
func (l *Loop) Plan() *plan.Plan { return l.loaded.plan }

func (l *Loop) takeOver() (err error) {
	p := l.program
	p.lock.Lock()
	defer p.lock.Unlock()
	l.loaded = p.loaded
	last, resources := p.slots[0], l.loaded.plan.Resources
	l.inputs, l.extents = make([][]gpu.Resource, len(resources)), make([]extent, len(resources))
	frameBytes := int64(1)
	for i := range resources {
		if r := &resources[i]; r.IsPort() || r.Role == plan.Transient {
			l.extents[i] = extentOf(last.resources[i])
		}
		if resources[i].IsPort() {
			frameBytes += int64(l.extents[i].bytes)
		}
	}
	l.entries = l.ring.entries(frameBytes)
	for i := range resources {
		if resources[i].Role == plan.Input {
			if l.inputs[i], err = l.ring.copiesOf(&resources[i], last.resources[i], l.entries); err != nil {
				return err
			}
		}
	}
	last.close()
	p.slots = nil
	p.retire(l.loaded.transients...)
	clear(l.loaded.transients)
	return nil
}

// calibrate finds the repetitions that fill a sample, and whether the timestamps separate.
func (l *Loop) calibrate(ctx context.Context) error {
	const mostGrowth = 16
	steps := l.loaded.plan.Steps
	most := max(min(maxRepetitions, maxSpans/(len(steps)+1)), 1)
	length := sampleTime
	if l.program.options.Target.Software {
		length = softwareSampleTime
	}
	for {
		s, err := l.Sample(ctx)
		if err != nil {
			return err
		}
		filling := min(int(length*time.Duration(l.Repetitions)/max(s.Wall, 1)), most)
		if filling <= l.Repetitions*3/2 || l.loaded.needsPacing() {
			// A dispatch that waits for all before it cannot end when they do.
			for i, took := range s.Steps {
				l.Separates = l.Separates && (took > 0 || i > 0 && !steps[i].Barrier)
			}
			return nil
		}
		l.Repetitions = min(filling, mostGrowth*l.Repetitions)
	}
}

// Sample submits the repetitions and waits for them.
func (l *Loop) Sample(ctx context.Context) (Sample, error) {
	p := l.program
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := cmp.Or(p.usable(), ctx.Err()); err != nil {
		return Sample{}, err
	}
	if p.loaded != l.loaded {
		return Sample{}, errors.New("the program has changed since its loop began")
	}
	defer l.giveBack()
	slots, err := l.borrow()
	if err != nil {
		return Sample{}, err
	}
	wall, err := l.submit(ctx, slots)
	if err != nil {
		return Sample{}, err
	}
	p.collect(p.recorded)
	spans, err := l.ring.timer.Spans(nil)
	if err != nil {
		return Sample{}, err
	}
	return l.average(spans, wall), nil
}

// borrow readies a slot for each entry of the ring that this sample reaches.
func (l *Loop) borrow() (slots []*slot, err error) {
	r, resources := l.ring, l.loaded.plan.Resources
	if spans := max(maxSpans, len(l.loaded.plan.Steps)+1); r.timer == nil || r.spans < spans {
		r.timer.Close()
		if r.timer, err = r.dev.NewTimer(spans); err != nil {
			return nil, err
		}
		r.spans = spans
	}
	ports := slices.Clone(l.inputs)
	for i := range resources {
		switch resources[i].Role {
		case plan.Transient:
			l.loaded.transients[i], err = r.lend(resources[i].Name, l.extents[i])
		case plan.Output:
			ports[i] = make([]gpu.Resource, l.entries)
			for j := 0; j < l.entries && err == nil; j++ {
				ports[i][j], err = r.lend(resources[i].Name, l.extents[i])
			}
		default:
		}
		if err != nil {
			return nil, err
		}
	}
	for n := range min(l.Repetitions, l.entries) {
		s := r.slot(n)
		if err := s.adopt(l.loaded, false); err != nil {
			return nil, err
		}
		for i, entries := range ports {
			if entries != nil {
				s.resources[i] = entries[(r.next+n)%l.entries]
			}
		}
		s.timer, slots = r.timer, append(slots, s)
	}
	r.next += l.Repetitions
	return slots, nil
}

func (l *Loop) giveBack() {
	clear(l.loaded.transients)
	l.ring.reclaim()
	for _, s := range l.ring.slots {
		s.timer = nil
	}
}

// submit records and runs the repetitions, and returns how long the device had them.
func (l *Loop) submit(ctx context.Context, slots []*slot) (time.Duration, error) {
	p, first := l.program, slots[0]
	c, err := first.begin(gpu.ComputeQueue)
	if err != nil {
		return 0, err
	}
	c.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
	for _, s := range slots {
		c.Update(s.uniforms, p.uniforms)
		s.version = p.version
	}
	c.StartTimer(l.ring.timer)
	var paced time.Duration
	for n := range l.Repetitions {
		s := slots[n%len(slots)]
		if err := p.bindFrames(s); err != nil {
			return 0, err
		}
		p.setUp(c, s)
		if l.loaded.needsPacing() {
			start := time.Now()
			if c, err = s.dispatchPaced(ctx, c); err != nil {
				return 0, err
			}
			paced = time.Since(start)
		} else {
			s.dispatch(c)
		}
		p.commit(s)
	}
	start := time.Now()
	err = cmp.Or(first.batches[gpu.ComputeQueue].Submit(), first.wait())
	return paced + time.Since(start), err
}

// average takes each repetition's spans: its first barrier, and then its steps.
func (l *Loop) average(spans []time.Duration, wall time.Duration) Sample {
	steps, count := l.loaded.plan.Steps, time.Duration(l.Repetitions)
	s := Sample{Steps: make([]time.Duration, len(steps)), Wall: wall}
	if !l.Separates {
		s.Total = wall / count
		return s
	}
	if count > 1 {
		spans, count = spans[len(steps)+1:], count-1 // the first finds the device idle
	}
	for repetition := range slices.Chunk(spans, len(steps)+1) {
		for i, took := range repetition[1:] {
			s.Steps[i] += took
		}
	}
	for i := range steps {
		s.Steps[i] /= count
		if !steps[i].Relay {
			s.Total += s.Steps[i]
		}
	}
	return s
}
