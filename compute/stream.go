package compute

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
)

// A Stream is a run of frames with fixed sizes and formats. Its functions are each called
// for frames 0, 1, 2 and so on, on goroutines of their own, so that filling, the
// device and draining overlap. The frames they get are the device's mapped
// memory, and are valid only during the call.
type Stream struct {
	Inputs Layouts

	// Outputs chooses the outputs' formats; the graph decides their sizes. One
	// that is left out is laid out as [Program.Outputs] says.
	Outputs Layouts

	// Fill writes frame n's inputs, or returns [io.EOF] if there is none. The frames
	// before any other error are still drained. Where one frame's samples mean something
	// else, it may change that frame's colour in the map, and its YUV but for the Bits.
	Fill func(ctx context.Context, n int, in Frames) error

	// Tune, if set, is called before frame n is recorded, on the builder's
	// goroutine. It may change parameters and call [Program.Update] or [Program.SetClock].
	Tune func(n int)

	// Drain reads frame n's outputs.
	Drain func(ctx context.Context, n int, out Frames) error

	// InFlight is how many frames are in hand at once, and so bounds the memory.
	// Zero means 4: one each to fill, run and drain, and one waiting. With a
	// [device.Info.TransferQueue], 6 also keep one uploading and one downloading.
	InFlight int
}

// StreamStats say how long each part of a stream was busy. The busiest was the limit.
type StreamStats struct {
	Frames                    int // drained
	Wall, Fill, Device, Drain time.Duration
}

// A ticket is a slot on its way round a stream.
type ticket struct {
	*slot
	inputs    Frames
	submitted time.Time
}

// Stream runs frames until Fill ends, something fails or ctx is done. It returns
// once its functions have, so they should heed their context. Once warm, it
// allocates nothing.
func (p *Program) Stream(ctx context.Context, s Stream) (StreamStats, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	free, err := p.tickets(ctx, s)
	if err != nil {
		return StreamStats{}, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// Every channel has room for all the tickets, so no send blocks.
	filled, running, done := make(chan *ticket, cap(free)), make(chan *ticket, cap(free)), make(chan *ticket, cap(free))

	var stats StreamStats
	var fillErr error
	var wg sync.WaitGroup
	start := time.Now()
	wg.Go(func() {
		defer close(filled)
		fillErr = relay(ctx, free, filled, &stats.Fill, func(n int, t *ticket) error { return s.Fill(ctx, n, t.inputs) })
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
		err := relay(ctx, done, free, &stats.Drain, func(n int, t *ticket) error {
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
	if err := relay(ctx, filled, running, new(time.Duration), func(n int, t *ticket) error { return p.launch(ctx, s, n, t) }); err != nil {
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

// relay does work on each ticket and passes it on, until in is closed, work
// fails or ctx is done.
func relay(ctx context.Context, in <-chan *ticket, out chan<- *ticket, busy *time.Duration, work func(n int, t *ticket) error) error {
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

// tickets prepares the program for a stream, and maps its inputs in every slot.
func (p *Program) tickets(ctx context.Context, s Stream) (chan *ticket, error) {
	if p.options.Slots > 0 {
		return nil, errRecords
	}
	if s.Fill == nil || s.Drain == nil || s.InFlight < 0 || s.InFlight > maxSlots {
		return nil, fmt.Errorf("a stream needs Fill, Drain and 0 to %d frames in flight", maxSlots)
	}
	if slices.ContainsFunc(p.slots, func(s *slot) bool { return s.taken }) {
		return nil, errStarted
	}
	p.setLayouts(s.Inputs, s.Outputs)
	if err := p.refresh(ctx); err != nil {
		return nil, err
	}
	free := make(chan *ticket, cmp.Or(s.InFlight, 4))
	for i := range cap(free) {
		t := &ticket{slot: p.slot(i), inputs: Frames{}}
		if err := t.wait(); err != nil {
			return nil, err
		}
		for _, in := range p.inputs {
			if err := pixel.Check(in.Layout); err != nil {
				return nil, fmt.Errorf("input %q: %w", in.name, err)
			}
			m, err := p.mapFrame(t.slot, portKey{in.name, Input}, in.Layout, false)
			if err != nil {
				return nil, err
			}
			t.inputs[in.name] = m.frame
		}
		t.timed = false
		free <- t
	}
	return free, nil
}

// launch records and submits frame n.
func (p *Program) launch(ctx context.Context, s Stream, n int, t *ticket) error {
	if err := p.finish(t.slot); err != nil {
		return err
	}
	for i := range p.inputs {
		in := &p.inputs[i]
		yuv := t.inputs[in.name].YUV
		yuv.Bits = in.YUV.Bits
		in.YUV = yuv
		in.Layout = pixel.WithColor(in.Layout, t.inputs[in.name].Layout)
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
	t.submitted = time.Now()
	return p.submit(ctx, t.slot, true)
}
