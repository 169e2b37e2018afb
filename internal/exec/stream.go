package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// A Stream mirrors compute.Stream, which documents its fields.
type Stream struct {
	Inputs   pixel.Layouts
	Outputs  pixel.Layouts
	Fill     func(ctx context.Context, n int, in pixel.Frames) error
	Tune     func(n int)
	Drain    func(ctx context.Context, n int, out pixel.Frames) error
	InFlight int
}

// StreamStats mirror compute.StreamStats.
type StreamStats struct {
	Frames                    int
	Wall, Fill, Device, Drain time.Duration
}

// A streamSlot is a slot on its way round a stream.
type streamSlot struct {
	*slot
	inputs    pixel.Frames
	submitted time.Time
}

// Stream runs frames until Fill ends, something fails or ctx is done.
// surfaces may be nil.
func (p *Program) Stream(ctx context.Context, s Stream, surfaces Surfaces) (StreamStats, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	free, err := p.streamSlots(ctx, s)
	if err != nil {
		return StreamStats{}, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// Every channel has room for all the slots, so no send blocks.
	newQueue := func() chan *streamSlot { return make(chan *streamSlot, cap(free)) }
	filled, running, done := newQueue(), newQueue(), newQueue()

	var stats StreamStats
	var fillErr error
	var wg sync.WaitGroup
	start := time.Now()
	wg.Go(func() {
		defer close(filled)
		fillErr = relay(ctx, free, filled, &stats.Fill, func(n int, t *streamSlot) error { return s.Fill(ctx, n, t.inputs) })
	})
	wg.Go(func() {
		defer close(done)
		var idleSince time.Time
		for t := range running {
			if err := t.await(); err != nil {
				fail(err)
			}
			stats.Device += min(time.Since(t.submitted), time.Since(idleSince))
			idleSince = time.Now()
			done <- t
		}
	})
	wg.Go(func() {
		err := relay(ctx, done, free, &stats.Drain, func(n int, t *streamSlot) error {
			err := s.Drain(ctx, n, t.outputs)
			if err == nil {
				stats.Frames++
			}
			return err
		})
		if err != nil {
			fail(err)
		}
	})
	launch := func(n int, t *streamSlot) error { return p.launch(ctx, s, surfaces, n, t) }
	if err := relay(ctx, filled, running, new(time.Duration), launch); err != nil {
		fail(err)
	}
	close(running)
	wg.Wait()
	stats.Wall = time.Since(start)

	if errors.Is(fillErr, io.EOF) {
		fillErr = nil
	}
	if err := cmp.Or(context.Cause(ctx), fillErr); err != nil || stats.Frames == 0 {
		return stats, err
	}
	return stats, p.finish(p.slots[(stats.Frames-1)%cap(free)])
}

// relay does work on each slot and passes it on, until in is closed, work
// fails or ctx is done.
func relay(ctx context.Context, in, out chan *streamSlot, busy *time.Duration, work func(n int, t *streamSlot) error) error {
	for n := 0; ; n++ {
		select {
		case <-ctx.Done():
			return nil
		case t, ok := <-in:
			if !ok || ctx.Err() != nil {
				return nil
			}
			start := time.Now()
			err := work(n, t)
			*busy += time.Since(start)
			if err != nil {
				return err
			}
			out <- t
		}
	}
}

// streamSlots prepares the program for a stream, and maps its inputs in every slot.
func (p *Program) streamSlots(ctx context.Context, s Stream) (chan *streamSlot, error) {
	if p.options.Slots > 0 {
		return nil, errRecords
	}
	if s.Fill == nil || s.Drain == nil || s.InFlight < 0 || s.InFlight > MaxSlots {
		return nil, fmt.Errorf("a stream needs Fill, Drain and 0 to %d frames in flight", MaxSlots)
	}
	if slices.ContainsFunc(p.slots, func(s *slot) bool { return s.taken }) {
		return nil, errStarted
	}
	p.ports.setLayouts(s.Inputs, s.Outputs)
	if err := p.refresh(ctx); err != nil {
		return nil, err
	}
	free := make(chan *streamSlot, cmp.Or(s.InFlight, 4))
	for i := range cap(free) {
		t := &streamSlot{slot: p.slot(i), inputs: pixel.Frames{}}
		if err := t.wait(); err != nil {
			return nil, err
		}
		for _, in := range p.ports.Inputs {
			if err := pixel.Check(in.Layout); err != nil {
				return nil, fmt.Errorf("input %q: %w", in.Name, err)
			}
			m, err := p.mapFrame(t.slot, portKey{in.Name, plan.Input}, in.Layout, false)
			if err != nil {
				return nil, err
			}
			t.inputs[in.Name] = m.frame
		}
		t.timed = false
		free <- t
	}
	return free, nil
}

// launch records and submits frame n.
func (p *Program) launch(ctx context.Context, s Stream, surfaces Surfaces, n int, t *streamSlot) error {
	if err := p.finish(t.slot); err != nil {
		return err
	}
	for i := range p.ports.Inputs {
		in := &p.ports.Inputs[i]
		yuv := t.inputs[in.Name].YUV
		yuv.Bits = in.YUV.Bits
		in.YUV = yuv
		in.Layout = pixel.WithColor(in.Layout, t.inputs[in.Name].Layout)
	}
	if s.Tune != nil {
		s.Tune(n)
	}
	if err := p.refresh(ctx); err != nil {
		return err
	}
	if err := p.mapFrames(t.slot, false); err != nil {
		return err
	}
	if surfaces != nil {
		if err := t.attachSurfaces(n, surfaces); err != nil {
			return err
		}
	}
	t.submitted = time.Now()
	return p.submit(ctx, t.slot, true)
}
