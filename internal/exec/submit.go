package exec

import (
	"cmp"
	"context"
	"time"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
)

// submit runs one frame from the slot's mapped inputs, and does not wait for its
// dispatches. With overlap, its copies go to the transfer queues if there are any, where
// they run beside the dispatches of the frames before and after.
func (p *Program) submit(ctx context.Context, s *slot, overlap bool) error {
	// Only the copies of the compute queue are timed.
	s.asyncTransfer = overlap && s.timer == nil && p.dev.OverlapsCopies()
	if err := cmp.Or(s.eachMapped(plan.Input, (*gpu.Buffer).Flush), s.copySurfaces(plan.Input)); err != nil {
		return err
	}
	if s.asyncTransfer {
		if err := s.copyAsync(gpu.UploadQueue, (*slot).upload); err != nil {
			return err
		}
	}
	c, err := s.begin(gpu.ComputeQueue)
	if err != nil {
		return err
	}
	if s.timer != nil {
		c.StartTimer(s.timer)
	}
	if !s.asyncTransfer {
		s.upload(c)
	}
	if err := p.bindFrames(s); err != nil {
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
	s.recordReadbacks(c)
	c.Barrier(gpu.Compute, gpu.Transfer|gpu.CPU)
	if !s.asyncTransfer {
		s.download(c)
	}
	s.mark(c)
	if err := s.batches[gpu.ComputeQueue].Submit(); err != nil {
		return err
	}
	p.commit(s)
	return s.copySurfaces(plan.Output)
}

// bindFrames is [Program.bind] for outputs that are vkfx's own.
func (p *Program) bindFrames(s *slot) error {
	s.discards = s.discards[:0]
	for i := range s.loaded.plan.Resources {
		if img := s.resources[i].Image; s.loaded.plan.Resources[i].Role == plan.Output && img != nil {
			s.discards = append(s.discards, img)
		}
	}
	return p.bind(s)
}

// await returns when the frame that was submitted is in the slot's mapped outputs.
func (s *slot) await() error {
	start := time.Now()
	if err := s.wait(); err != nil {
		return err
	}
	s.slow = time.Since(start) > slowFrame
	if s.asyncTransfer {
		if err := s.copyAsync(gpu.DownloadQueue, (*slot).download); err != nil {
			return err
		}
	}
	return s.eachMapped(plan.Output, (*gpu.Buffer).Invalidate)
}

// copyAsync runs copies on a transfer queue, and waits for them. So no queue ever waits for
// another, which would hold up every copy behind it.
func (s *slot) copyAsync(q gpu.Queue, record func(*slot, *gpu.Commands)) error {
	c, err := s.begin(q)
	if err != nil {
		return err
	}
	record(s, c)
	return cmp.Or(s.batches[q].Submit(), s.batches[q].Wait())
}

func (s *slot) eachMapped(role plan.Role, do func(*gpu.Buffer) error) error {
	for _, r := range s.loaded.plan.Resources {
		if m := s.memory[portKey{r.Name, role}]; r.Role == role && m.isMapped() {
			if err := do(m.mapped); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *slot) upload(c *gpu.Commands) {
	for i, r := range s.loaded.plan.Resources {
		switch m, bound := s.memory[portKey{r.Name, r.Role}], s.resources[i]; {
		case r.Role == plan.Input && m.imported:
			copyImported(c, r.Role, s.imports[portKey{r.Name, r.Role}], bound)
		case r.Role != plan.Input || !m.isMapped() || bound.Buffer == m.mapped:
		case bound.Image != nil:
			// The slot's last frame has finished, so this waits for nothing.
			c.Barrier(0, gpu.Transfer, bound.Image)
			c.Upload(bound.Image, m.mapped, 0, r.Size.Y)
		default:
			c.CopyBuffer(bound.Buffer, m.mapped)
		}
	}
}

func (s *slot) download(c *gpu.Commands) {
	for i, r := range s.loaded.plan.Resources {
		switch m, bound := s.memory[portKey{r.Name, r.Role}], s.resources[i]; {
		case r.Role == plan.Output && m.imported:
			copyImported(c, r.Role, s.imports[portKey{r.Name, r.Role}], bound)
		case r.Role != plan.Output || !m.isMapped() || bound.Buffer == m.mapped:
		case bound.Image != nil:
			c.Download(m.mapped, bound.Image, 0, r.Size.Y)
		default:
			c.CopyBuffer(m.mapped, bound.Buffer)
		}
	}
	c.Barrier(gpu.Transfer, gpu.CPU)
}
