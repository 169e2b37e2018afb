package compute

import (
	"github.com/vkfx/vkfx/device"
)

// A staging is a slot's memory for one input or output: what the CPU touches,
// and what the kernels do if that is something else.
type staging struct {
	layout Layout
	mapped *device.Buffer
	frame  Frame // over mapped, unless that holds only a band
	banded bool

	image *device.Image
	local *device.Buffer
}

type stagingKey struct {
	name string
	role Role
}

// bandBytes bounds the mapped memory that a large still passes through.
const bandBytes = 32 << 20

func (st *staging) close() {
	st.mapped.Close()
	st.image.Close()
	st.local.Close()
	*st = staging{}
}

func (s *slot) stagingOf(key stagingKey) *staging {
	if s.staging[key] == nil {
		s.staging[key] = &staging{}
	}
	return s.staging[key]
}

// mapFrame returns the slot's staging for a port, with mapped memory.
func (p *Program) mapFrame(s *slot, key stagingKey, l Layout, banded bool) (_ *staging, err error) {
	st := s.stagingOf(key)
	block := p.traits.block(l)
	_, length := l.planes(block)
	if banded {
		length = bandBytes
	}
	if st.mapped == nil || st.banded != banded || st.layout.Size != l.Size || st.layout.Format != l.Format || st.mapped.Size() != length {
		st.close()
		if st.mapped, err = p.dev.NewBuffer(key.name, length, device.Mapped); err != nil {
			return nil, err
		}
	}
	if st.layout, st.banded = l, banded; !banded {
		st.frame = frameIn(st.mapped.Bytes(), l, block)
	}
	return st, nil
}

// stageFrames gives the slot memory for every input and output of its plan.
// With bands, a large image gets only a band of mapped memory.
func (p *Program) stageFrames(s *slot, bands bool) error {
	if s.stage != p.stage {
		clear(s.outputs)
	}
	if err := s.adopt(p.stage, p.graph.options.Timing); err != nil {
		return err
	}
	for i, r := range p.stage.plan.Resources {
		if r.Role != Input && r.Role != Output {
			continue
		}
		st, err := p.mapFrame(s, stagingKey{r.Name, r.Role}, r.layout, bands && r.image != 0 && r.Bytes > 2*bandBytes)
		switch {
		case err != nil:
		case r.image != 0 && st.image == nil:
			st.image, err = p.dev.NewImage(r.Name, r.image, r.Size)
		case r.image == 0 && st.local == nil && !p.traits.software:
			st.local, err = p.dev.NewBuffer(r.Name, st.mapped.Size(), device.Local)
		}
		switch {
		case err != nil:
			return err
		case r.image != 0:
			s.resources[i] = device.Resource{Image: st.image}
		case p.traits.software:
			s.resources[i] = device.Resource{Buffer: st.mapped}
		default:
			s.resources[i] = device.Resource{Buffer: st.local}
		}
		if r.Role == Output {
			s.outputs[r.Name] = st.frame
		}
	}
	return nil
}

// submit runs one frame from the slot's mapped inputs to its mapped outputs,
// without waiting.
func (p *Program) submit(s *slot) error {
	c, err := s.begin()
	if err != nil {
		return err
	}
	if s.timer != nil {
		c.StartTimer(s.timer)
	}
	s.discards = s.discards[:0]
	for i, r := range s.stage.plan.Resources {
		st, bound := s.staging[stagingKey{r.Name, r.Role}], s.resources[i]
		switch {
		case r.Role == Output && bound.Image != nil:
			s.discards = append(s.discards, bound.Image)
		case r.Role != Input || st.banded || bound.Buffer == st.mapped:
		case bound.Image != nil:
			// The slot's last frame has finished, so this waits for nothing.
			c.Barrier(0, device.Transfer, bound.Image)
			c.Upload(bound.Image, st.mapped, 0, r.Size.Y)
		default:
			c.CopyBuffer(bound.Buffer, 0, st.mapped, 0, st.mapped.Size())
		}
	}
	if err := p.bind(s); err != nil {
		return err
	}
	p.dispatch(c, s)
	c.Barrier(device.Compute, device.Transfer|device.CPU)
	for i, r := range s.stage.plan.Resources {
		switch st, bound := s.staging[stagingKey{r.Name, r.Role}], s.resources[i]; {
		case r.Role != Output || st.banded || bound.Buffer == st.mapped:
		case bound.Image != nil:
			c.Download(st.mapped, bound.Image, 0, r.Size.Y)
		default:
			c.CopyBuffer(st.mapped, 0, bound.Buffer, 0, st.mapped.Size())
		}
	}
	c.Barrier(device.Transfer, device.CPU)
	s.mark(c)
	if err := s.batch.Submit(); err != nil {
		return err
	}
	p.commit(s)
	return nil
}
