package exec

import (
	"image"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/surface"
)

// This file lets a stream's frames stay on the device, in a decoder's or an encoder's surfaces.

// Of returns the runtime of a public program.
func Of(public opaque.Holder[Program]) *Program { return opaque.Open(public) }

// Surfaces returns the surface that holds a YUV input of frame n, or that is to hold an output. With nil, the pixels
// pass through mapped memory as usual. The caller keeps each surface until that frame has been drained.
type Surfaces func(n int, role plan.Role, name string, size image.Point) (surface.Surface, error)

// attachSurfaces asks for those of frame n.
func (s *slot) attachSurfaces(n int, surfaces Surfaces) (err error) {
	for i := range s.loaded.plan.Resources {
		if r := &s.loaded.plan.Resources[i]; r.IsPort() {
			if s.memory[portKey{r.Name, r.Role}].surface, err = surfaces(n, r.Role, r.Name, r.Port.Layout.Size); err != nil {
				return err
			}
		}
	}
	return nil
}

// copySurfaces submits the copies from the inputs' surfaces, or to those of the outputs.
func (s *slot) copySurfaces(role plan.Role) (err error) {
	way := gpu.FromImages
	if role == plan.Output {
		way = gpu.ToImages
	}
	for i := range s.loaded.plan.Resources {
		r := &s.loaded.plan.Resources[i]
		m := s.memory[portKey{r.Name, role}]
		if r.Role != role || m.surface == nil {
			continue
		}
		if m.copier == nil {
			if m.copier, err = s.dev.NewBatch(gpu.ComputeQueue); err != nil {
				return err
			}
		}
		if err := m.copier.CopySurface(way, m.surface, s.packedFrame(i)); err != nil {
			return err
		}
	}
	return nil
}

// packedFrame describes the buffer of the plan's resource i, which is a YUV input or output.
func (s *slot) packedFrame(i int) gpu.PackedFrame {
	return gpu.PackedFrame{Buffer: s.resources[i].Buffer, Layout: s.loaded.plan.Resources[i].Port.Layout, Block: plan.PackBlock}
}
