package compute

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Started is a frame on its way through the device.
type Started struct {
	program *Program
	slot    *slot // nil once it has been waited for
	dst     Frames
	upload  time.Duration
	err     error
}

// Start is [Program.Run] without the wait, for frames whose layouts may differ. Frames run
// in the order that they were started, and the copies of one overlap the dispatches of
// another. src is free once Start returns, and dst has its layouts, but its pixels come
// with [Started.Wait]. Each of up to 64 frames holds its own memory until then; three keep a
// device busy. One of over 64 MiB is finished at once.
func (p *Program) Start(ctx context.Context, dst, src Frames) (*Started, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.accept(ctx, dst, src); err != nil {
		return nil, err
	}
	large := slices.ContainsFunc(p.loaded.plan.Resources, func(r Resource) bool { return isLarge(r.layout) })
	f, err := p.start(ctx, dst, src, !large)
	if err != nil {
		return nil, err
	}
	if large {
		return &Started{}, f.settle(f.fetch(ctx))
	}
	return &f, nil
}

// Wait returns when the frame is in its dst. It may be called on any one goroutine, beside
// the program's other methods.
func (f *Started) Wait() error {
	if f.slot == nil {
		return f.err
	}
	download, err := f.fetch(context.Background())
	f.program.lock.Lock()
	defer f.program.lock.Unlock()
	f.err = f.settle(download, err)
	return f.err
}

var errStarted = errors.New("a frame that was started has yet to be waited for")

// start copies in and submits a frame that the program has accepted.
func (p *Program) start(ctx context.Context, dst, src Frames, overlap bool) (f Started, err error) {
	free := 0
	for free < len(p.slots) && p.slots[free].taken {
		free++
	}
	if free == maxSlots {
		return f, fmt.Errorf("there is room for %d frames: %w", maxSlots, errStarted)
	}
	f = Started{program: p, slot: p.slot(free), dst: dst}
	if err := ctx.Err(); err != nil {
		return f, err
	}
	if err := f.slot.wait(); err != nil {
		return f, err
	}
	if err := p.mapFrames(f.slot, true); err != nil {
		return f, err
	}
	if f.upload, err = f.slot.moveAll(ctx, Input, src); err != nil {
		return f, err
	}
	err = p.submit(ctx, f.slot, overlap)
	f.slot.taken = err == nil
	return f, err
}

// fetch waits and copies out. It needs only the slot, and so leaves the program to others.
func (f *Started) fetch(ctx context.Context) (download time.Duration, err error) {
	s := f.slot
	s.fetching.Lock()
	defer s.fetching.Unlock()
	if s.loaded == nil {
		return 0, errClosed
	}
	if err := s.await(); err != nil {
		return 0, err
	}
	return s.moveAll(ctx, Output, f.dst)
}

// settle gives the slot back, under the program's lock.
func (f *Started) settle(download time.Duration, err error) error {
	s := f.slot
	f.slot, s.taken = nil, false
	if err != nil {
		return err
	}
	err = f.program.finish(s)
	f.program.timings.addCopies(f.upload, download)
	return err
}
