package exec

import (
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/surface"
)

// A portMemory is a slot's memory for one input or output: what the CPU touches,
// and what the kernels do if that is something else.
type portMemory struct {
	layout   pixel.Layout
	length   int         // of mapped
	mapped   *gpu.Buffer // nil for as long as every frame is imported
	frame    pixel.Frame // over mapped, unless that holds only a band
	banded   bool
	imported bool // whether the frame at hand is among the slot's imports

	image *gpu.Image
	local *gpu.Buffer

	surface surface.Surface // takes the place of mapped in the frame at hand, if it is set
	copier  *gpu.Batch      // copies from it or to it
}

// isMapped reports whether the whole frame passes through mapped memory.
func (m *portMemory) isMapped() bool { return !m.banded && !m.imported && m.surface == nil }

type portKey struct {
	name string
	role plan.Role
}

// bandBytes bounds the mapped memory that a large still passes through.
const bandBytes = 32 << 20

func isLarge(l pixel.Layout) bool { return l.Bytes() > 2*bandBytes }

func (m *portMemory) close() {
	m.copier.Close()
	m.mapped.Close()
	m.image.Close()
	m.local.Close()
	*m = portMemory{}
}

func (s *slot) memoryOf(key portKey) *portMemory {
	if s.memory[key] == nil {
		s.memory[key] = &portMemory{}
	}
	return s.memory[key]
}

// mapFrame returns the slot's memory for a port, with the mapped part made unless the frame is imported.
func (p *Program) mapFrame(s *slot, key portKey, l pixel.Layout, banded bool) (_ *portMemory, err error) {
	m := s.memoryOf(key)
	block := p.options.Target.Block(l)
	_, length := pixel.Planes(l, block)
	if banded {
		length = bandBytes
	}
	if m.banded != banded || m.layout.Size != l.Size || m.layout.Format != l.Format || m.length != length {
		m.close()
	}
	m.layout, m.length, m.banded, m.surface = l, length, banded, nil
	if _, m.imported = s.imports[key]; m.imported {
		return m, nil
	}
	if m.mapped == nil {
		if m.mapped, err = p.dev.NewBuffer(key.name, length, gpu.Cached); err != nil {
			return nil, err
		}
	}
	if !banded {
		m.frame = pixel.FrameIn(m.mapped.Bytes(), l, block)
	}
	return m, nil
}

// mapFrames gives the slot memory for every input and output of its plan.
// With bands, a large image gets only a band of mapped memory.
func (p *Program) mapFrames(s *slot, bands bool) error {
	if s.loaded != p.loaded {
		clear(s.outputs)
	}
	if err := s.adopt(p.loaded, p.options.Timing); err != nil {
		return err
	}
	for i := range p.loaded.plan.Resources {
		r := &p.loaded.plan.Resources[i]
		if !r.IsPort() {
			continue
		}
		m, err := p.mapFrame(s, portKey{r.Name, r.Role}, r.Port.Layout, bands && r.IsImage() && isLarge(r.Port.Layout))
		switch {
		case err != nil:
		case r.IsImage() && m.image == nil:
			m.image, err = p.dev.NewSharedImage(r.Name, r.Format, r.Size)
		case !r.IsImage() && m.local == nil && !p.options.Target.Software:
			m.local, err = p.dev.NewBuffer(r.Name, m.length, gpu.Local)
		}
		switch {
		case err != nil:
			return err
		case r.IsImage():
			s.resources[i] = gpu.Resource{Image: m.image}
		case p.options.Target.Software && m.imported:
			s.resources[i] = s.imports[portKey{r.Name, r.Role}].Resource
		case p.options.Target.Software:
			s.resources[i] = gpu.Resource{Buffer: m.mapped}
		default:
			s.resources[i] = gpu.Resource{Buffer: m.local}
		}
		if r.Role == plan.Output {
			s.outputs[r.Name] = m.frame
		}
	}
	return nil
}
