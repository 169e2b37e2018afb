package compute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Process runs one image through a graph whose input and output are named
// [Color]. The result has the bit depth of src, and bounds that start at 0.
func (p *Program) Process(ctx context.Context, src image.Image) (image.Image, error) {
	in, err := pixel.FrameOf(src)
	if err != nil {
		return nil, err
	}
	dst := Frames{}
	if err := p.Run(ctx, dst, Frames{Color: in}); err != nil {
		return nil, err
	}
	out, ok := dst[Color]
	if !ok {
		return nil, fmt.Errorf("the graph has no output %q", Color)
	}
	pixel.LimitToAlpha(out)
	return out.Image()
}

// Run runs one frame and waits for it. A frame in dst chooses its output's
// format, and must have that output's size; one with a layout but no pixels is
// given both size and pixels. Outputs that dst lacks are added to it, laid out
// as [Program.Outputs] says. One that is labelled [Opaque] gets the label of the result.
func (p *Program) Run(ctx context.Context, dst, src Frames) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.accept(ctx, dst, src); err != nil {
		return err
	}
	f, err := p.start(ctx, dst, src, false)
	if err != nil {
		return err
	}
	return f.settle(f.fetch(ctx))
}

// accept prepares the program for these frames, and completes dst.
func (p *Program) accept(ctx context.Context, dst, src Frames) error {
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
	p.inputs, p.outputs = framePorts(p.inputs[:0], src), framePorts(p.outputs[:0], dst)
	if err := p.refresh(ctx); err != nil {
		return err
	}
	for _, r := range p.loaded.plan.Resources {
		if r.Role != Output {
			continue
		}
		f := dst[r.Name]
		if f.Planes[0].Pix == nil {
			dst[r.Name] = NewFrame(r.layout)
		} else if f.Size != r.Size {
			return fmt.Errorf("output %q is %dx%d, but its frame is %dx%d", r.Name, r.Size.X, r.Size.Y, f.Size.X, f.Size.Y)
		} else if err := pixel.CheckFrame(f); err != nil {
			return fmt.Errorf("output %q: %w", r.Name, err)
		} else if f.Alpha == Opaque {
			f.Alpha = r.layout.Alpha
			dst[r.Name] = f
		}
	}
	return nil
}

// moveAll copies the inputs in or the outputs out, and returns how long it took.
func (s *slot) moveAll(ctx context.Context, role Role, frames Frames) (_ time.Duration, err error) {
	start := time.Now()
	for _, r := range s.loaded.plan.Resources {
		switch m := s.memory[portKey{r.Name, role}]; {
		case r.Role != role:
		case m.banded:
			err = s.moveBands(ctx, m, role, frames[r.Name].Planes[0])
		case role == Input:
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
func (s *slot) moveBands(ctx context.Context, m *portMemory, role Role, plane Plane) error {
	size := m.layout.Size
	band := Plane{Pix: m.mapped.Bytes(), Stride: size.X * m.image.Format().Size()}
	for top, rows := 0, bandBytes/band.Stride; top < size.Y; top += rows {
		bottom, part := min(top+rows, size.Y), Plane{Pix: plane.Pix[top*plane.Stride:], Stride: plane.Stride}
		c, err := s.begin(device.ComputeQueue)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if role == Input {
			pixel.CopyRows(band, part, band.Stride, bottom-top)
			if err := m.mapped.Flush(); err != nil {
				return err
			}
			if top == 0 {
				c.Barrier(0, device.Transfer, m.image)
			}
			c.Upload(m.image, m.mapped, top, bottom)
		} else {
			c.Download(m.mapped, m.image, top, bottom)
			c.Barrier(device.Transfer, device.CPU)
		}
		if err := cmp.Or(s.batches[device.ComputeQueue].Submit(), s.wait()); err != nil {
			return err
		}
		if role == Output {
			if err := m.mapped.Invalidate(); err != nil {
				return err
			}
			pixel.CopyRows(part, band, band.Stride, bottom-top)
		}
	}
	return nil
}
