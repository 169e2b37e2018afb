package exec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// A Started is a frame on its way through the device.
type Started struct {
	program *Program
	slot    *slot // nil once it has been waited for
	dst     pixel.Frames
	upload  time.Duration
	err     error
}

// Start is [Program.Run] without the wait. A frame that passes through bands is finished at once.
func (p *Program) Start(ctx context.Context, dst, src pixel.Frames) (*Started, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.accept(ctx, dst, src); err != nil {
		return nil, err
	}
	large := slices.ContainsFunc(p.loaded.plan.Resources, func(r plan.Resource) bool { return isLarge(r.Port.Layout) })
	f, err := p.start(ctx, dst, src, !large)
	if err != nil {
		return nil, err
	}
	if large {
		return &Started{}, f.release(f.fetch(ctx))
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
	f.err = f.release(download, err)
	return f.err
}

var errStarted = errors.New("a frame that was started has yet to be waited for")

// start copies in and submits a frame that the program has accepted.
func (p *Program) start(ctx context.Context, dst, src pixel.Frames, overlap bool) (f Started, err error) {
	free := 0
	for free < len(p.slots) && p.slots[free].taken {
		free++
	}
	if free == MaxSlots {
		return f, fmt.Errorf("there is room for %d frames: %w", MaxSlots, errStarted)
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
	if f.upload, err = f.slot.moveAll(ctx, plan.Input, src); err != nil {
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
	return s.moveAll(ctx, plan.Output, f.dst)
}

// release gives the slot back, under the program's lock.
func (f *Started) release(download time.Duration, err error) error {
	s := f.slot
	f.slot, s.taken = nil, false
	if err != nil {
		return err
	}
	err = f.program.finish(s)
	f.program.timings.addCopies(f.upload, download)
	return err
}
