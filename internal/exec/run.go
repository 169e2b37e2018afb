package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// Run runs one frame and waits for it.
func (p *Program) Run(ctx context.Context, dst, src pixel.Frames) error {
	return p.runFrame(ctx, dst, src, true)
}

// runFrame is Run. Without imports, it leaves the inputs in the slot's own memory.
func (p *Program) runFrame(ctx context.Context, dst, src pixel.Frames, imports bool) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.accept(ctx, dst, src); err != nil {
		return err
	}
	return p.runNow(ctx, dst, src, imports)
}

// runNow runs a frame that the program has accepted, and waits for it. Only then can the device use the caller's memory.
func (p *Program) runNow(ctx context.Context, dst, src pixel.Frames, imports bool) error {
	s, err := p.freeSlot(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	if imports {
		p.importFrames(s, dst, src)
		defer s.dropImports()
	}
	importing := time.Since(began)
	f, err := p.start(ctx, s, dst, src, false)
	if err != nil {
		return err
	}
	f.upload += importing
	return f.release(f.fetch(ctx))
}

// accept prepares the program for these frames, and completes dst.
func (p *Program) accept(ctx context.Context, dst, src pixel.Frames) error {
	if p.options.Slots > 0 {
		return errRecords
	}
	if dst == nil {
		return errors.New("the outputs' map is nil")
	}
	for name, f := range src {
		if err := pixel.CheckFrame(f); err != nil {
			return fmt.Errorf("input %q: %w", name, err)
		}
	}
	p.ports.setFrames(src, dst)
	if err := p.refresh(ctx); err != nil {
		return err
	}
	for _, r := range p.loaded.plan.Resources {
		if r.Role != plan.Output {
			continue
		}
		f := dst[r.Name]
		if f.Planes[0].Pix == nil {
			dst[r.Name] = pixel.NewFrame(r.Port.Layout)
		} else if f.Size != r.Size {
			return fmt.Errorf("output %q is %dx%d, but its frame is %dx%d", r.Name, r.Size.X, r.Size.Y, f.Size.X, f.Size.Y)
		} else if err := pixel.CheckFrame(f); err != nil {
			return fmt.Errorf("output %q: %w", r.Name, err)
		} else {
			if f.Alpha == pixel.Opaque {
				f.Alpha = r.Port.Layout.Alpha
			}
			f.YUV.Fields = r.Port.Layout.YUV.Fields
			dst[r.Name] = f
		}
	}
	return nil
}

// moveAll copies the inputs in or the outputs out, and returns how long it took.
func (s *slot) moveAll(ctx context.Context, role plan.Role, frames pixel.Frames) (_ time.Duration, err error) {
	start := time.Now()
	for _, r := range s.loaded.plan.Resources {
		switch m := s.memory[portKey{r.Name, role}]; {
		case r.Role != role || m.imported:
		case m.banded:
			err = s.moveBands(ctx, m, role, frames[r.Name].Planes[0])
		case role == plan.Input:
			err = m.frame.CopyFrom(frames[r.Name])
		default:
			err = frames[r.Name].CopyFrom(m.frame)
		}
		if err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}

// moveBands copies between a plane and a port's image, a band at a time.
func (s *slot) moveBands(ctx context.Context, m *portMemory, role plan.Role, plane pixel.Plane) error {
	size := m.layout.Size
	band := pixel.Plane{Pix: m.mapped.Bytes(), Stride: size.X * m.image.Format().Size()}
	for top, rows := 0, bandBytes/band.Stride; top < size.Y; top += rows {
		bottom, part := min(top+rows, size.Y), pixel.Plane{Pix: plane.Pix[top*plane.Stride:], Stride: plane.Stride}
		c, err := s.begin(gpu.ComputeQueue)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if role == plan.Input {
			pixel.CopyRows(band, part, band.Stride, bottom-top)
			if err := m.mapped.Flush(); err != nil {
				return err
			}
			if top == 0 {
				c.Barrier(0, gpu.Transfer, m.image)
			}
			c.Upload(m.image, m.mapped, top, bottom)
		} else {
			c.Download(m.mapped, m.image, top, bottom)
			c.Barrier(gpu.Transfer, gpu.CPU)
		}
		if err := cmp.Or(s.batches[gpu.ComputeQueue].Submit(), s.wait()); err != nil {
			return err
		}
		if role == plan.Output {
			if err := m.mapped.Invalidate(); err != nil {
				return err
			}
			pixel.CopyRows(part, band, band.Stride, bottom-top)
		}
	}
	return nil
}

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
	if slices.ContainsFunc(p.loaded.plan.Resources, func(r plan.Resource) bool { return isLarge(r.Port.Layout) }) {
		if err := p.runNow(ctx, dst, src, true); err != nil {
			return nil, err
		}
		return &Started{}, nil
	}
	s, err := p.freeSlot(ctx)
	if err != nil {
		return nil, err
	}
	f, err := p.start(ctx, s, dst, src, true)
	if err != nil {
		return nil, err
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

// freeSlot returns a slot that no frame holds, and whose last frame has finished.
func (p *Program) freeSlot(ctx context.Context) (*slot, error) {
	free := 0
	for free < len(p.slots) && p.slots[free].taken {
		free++
	}
	if free == MaxSlots {
		return nil, fmt.Errorf("there is room for %d frames: %w", MaxSlots, errStarted)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := p.slot(free)
	return s, s.wait()
}

// start copies in and submits a frame that the program has accepted.
func (p *Program) start(ctx context.Context, s *slot, dst, src pixel.Frames, overlap bool) (f Started, err error) {
	f = Started{program: p, slot: s, dst: dst}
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
