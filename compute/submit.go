package compute

import (
	"cmp"
	"context"
	"time"

	"github.com/vkfx/vkfx/device"
)

// submit runs one frame from the slot's mapped inputs, and does not wait for its
// dispatches. With overlap, its copies go to the transfer queues if there are any, where
// they run beside the dispatches of the frames before and after.
func (p *Program) submit(ctx context.Context, s *slot, overlap bool) error {
	// Only the copies of the compute queue are timed.
	s.aside = overlap && s.timer == nil && p.dev.Info().TransferQueue
	if err := s.eachMapped(Input, (*device.Buffer).Flush); err != nil {
		return err
	}
	if s.aside {
		if err := s.copyAside(device.UploadQueue, (*slot).upload); err != nil {
			return err
		}
	}
	c, err := s.begin(device.ComputeQueue)
	if err != nil {
		return err
	}
	if s.timer != nil {
		c.StartTimer(s.timer)
	}
	if !s.aside {
		s.upload(c)
	}
	s.discards = s.discards[:0]
	for i, r := range s.loaded.plan.Resources {
		if img := s.resources[i].Image; r.Role == Output && img != nil {
			s.discards = append(s.discards, img)
		}
	}
	if err := p.bind(s); err != nil {
		return err
	}
	p.setUp(c, s)
	// A frame's work can grow with a parameter, the time or the picture.
	if s.slow {
		s.slow, s.loaded.pacing = false, pacing{}
	}
	if s.loaded.needsPacing() {
		c, err = s.dispatchPaced(ctx, c)
		if err != nil {
			return err
		}
	} else {
		s.dispatch(c)
	}
	s.post(c)
	c.Barrier(device.Compute, device.Transfer|device.CPU)
	if !s.aside {
		s.download(c)
	}
	s.mark(c)
	if err := s.batches[device.ComputeQueue].Submit(); err != nil {
		return err
	}
	p.commit(s)
	return nil
}

// await returns when the frame that was submitted is in the slot's mapped outputs.
func (s *slot) await() error {
	start := time.Now()
	if err := s.wait(); err != nil {
		return err
	}
	s.slow = time.Since(start) > slowFrame
	if s.aside {
		if err := s.copyAside(device.DownloadQueue, (*slot).download); err != nil {
			return err
		}
	}
	return s.eachMapped(Output, (*device.Buffer).Invalidate)
}

// copyAside runs copies on a transfer queue, and waits for them. So no queue ever waits for
// another, which would hold up every copy behind it.
func (s *slot) copyAside(q device.Queue, record func(*slot, *device.Commands)) error {
	c, err := s.begin(q)
	if err != nil {
		return err
	}
	record(s, c)
	return cmp.Or(s.batches[q].Submit(), s.batches[q].Wait())
}

func (s *slot) eachMapped(role Role, do func(*device.Buffer) error) error {
	for _, r := range s.loaded.plan.Resources {
		if m := s.memory[portKey{r.Name, role}]; r.Role == role && !m.banded {
			if err := do(m.mapped); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *slot) upload(c *device.Commands) {
	for i, r := range s.loaded.plan.Resources {
		switch m, bound := s.memory[portKey{r.Name, r.Role}], s.resources[i]; {
		case r.Role != Input || m.banded || bound.Buffer == m.mapped:
		case bound.Image != nil:
			// The slot's last frame has finished, so this waits for nothing.
			c.Barrier(0, device.Transfer, bound.Image)
			c.Upload(bound.Image, m.mapped, 0, r.Size.Y)
		default:
			c.CopyBuffer(bound.Buffer, 0, m.mapped, 0, m.mapped.Size())
		}
	}
}

func (s *slot) download(c *device.Commands) {
	for i, r := range s.loaded.plan.Resources {
		switch m, bound := s.memory[portKey{r.Name, r.Role}], s.resources[i]; {
		case r.Role != Output || m.banded || bound.Buffer == m.mapped:
		case bound.Image != nil:
			c.Download(m.mapped, bound.Image, 0, r.Size.Y)
		default:
			c.CopyBuffer(m.mapped, 0, bound.Buffer, 0, m.mapped.Size())
		}
	}
	c.Barrier(device.Transfer, device.CPU)
}
