package exec

import (
	"unsafe"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// This file lets the device read and write a caller's frames where they lie. An import lasts for one call, since the
// caller may free the memory after that. A frame that cannot be imported is copied through mapped memory.

const (
	minImportBytes = 2 << 20   // below this, copying a frame costs less than pinning its pages
	maxImportBytes = 512 << 20 // a driver that cannot pin pages may find that out only when they are submitted
)

// An importedFrame is a caller's frame as a part of a buffer.
type importedFrame struct {
	gpu.Rows
	frame pixel.Frame // which keeps the memory alive
}

// importFrames imports those of the frames that allow it. Follow it with [slot.dropImports].
func (p *Program) importFrames(s *slot, dst, src pixel.Frames) {
	for i := range p.loaded.plan.Resources {
		r := &p.loaded.plan.Resources[i]
		if !r.IsPort() || !p.dev.CanImport() || r.Port.Layout.Bytes() < minImportBytes {
			continue
		}
		f := src[r.Name]
		if r.Role == plan.Output {
			f = dst[r.Name]
		}
		start := unsafe.Pointer(unsafe.SliceData(f.Planes[0].Pix))
		length, suits := p.importLength(r, f)
		if !suits || length > maxImportBytes {
			continue
		}
		// An output that is also an input must not be written until that has been read.
		if r.Role == plan.Output && (overlaps(f, src) > 0 || overlaps(f, dst) > 1) {
			continue
		}
		if buffer, offset, err := p.dev.ImportBuffer(r.Name, start, length); err == nil {
			part := gpu.Resource{Buffer: buffer, Offset: offset, Size: length}
			s.imports[portKey{r.Name, r.Role}] = importedFrame{gpu.Rows{Resource: part, Stride: f.Planes[0].Stride}, f}
		}
	}
}

// importLength returns the bytes from a frame's first to its last, if the device can use them as they lie.
func (p *Program) importLength(r *plan.Resource, f pixel.Frame) (length int, suits bool) {
	shapes, packed := pixel.Planes(f.Layout, p.options.Target.Block(f.Layout))
	start, stride := addressOf(f.Planes[0]), f.Planes[0].Stride
	if r.IsImage() {
		texel := r.Format.Size()
		return stride*(shapes[0].Rows-1) + shapes[0].Width, start%uintptr(texel) == 0 && stride%texel == 0
	}
	// Kernels know one arrangement of a buffer, and they write its padding.
	for i, shape := range shapes {
		plane := f.Planes[i]
		isPacked := addressOf(plane) == start+uintptr(shape.Offset) && plane.Stride == shape.Width && shape.Stride == shape.Width
		if shape.Rows > 0 && !isPacked {
			return 0, false
		}
	}
	alignment := uintptr(4)
	if p.options.Target.Software {
		alignment = max(alignment, uintptr(p.dev.Properties.Limits.MinStorageBufferOffsetAlignment))
	}
	return packed, start%alignment == 0
}

func addressOf(p pixel.Plane) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(p.Pix))) }

// overlaps counts the frames that have a byte within the span of one of f's planes.
func overlaps(f pixel.Frame, frames pixel.Frames) (count int) {
	for _, other := range frames {
		shared := false
		for _, a := range spansOf(f) {
			for _, b := range spansOf(other) {
				shared = shared || a.start < b.end && b.start < a.end
			}
		}
		if shared {
			count++
		}
	}
	return count
}

type addressSpan struct{ start, end uintptr }

// spansOf leaves out what a plane's slice holds beyond its last row.
func spansOf(f pixel.Frame) (spans [3]addressSpan) {
	shapes, _ := pixel.Planes(f.Layout, 1)
	for i, shape := range shapes {
		if start := addressOf(f.Planes[i]); shape.Rows > 0 {
			spans[i] = addressSpan{start, start + uintptr(f.Planes[i].Stride*(shape.Rows-1)+shape.Width)}
		}
	}
	return spans
}

// copyImported records the copy between an imported frame and what the kernels use, unless those are one.
func copyImported(c *gpu.Commands, role plan.Role, f importedFrame, bound gpu.Resource) {
	switch {
	case bound.Buffer == f.Buffer:
	case bound.Image != nil && role == plan.Input:
		c.Barrier(0, gpu.Transfer, bound.Image) // the slot's last frame has finished
		c.CopyRows(gpu.ToImages, bound.Image, f.Rows)
	case bound.Image != nil:
		c.CopyRows(gpu.FromImages, bound.Image, f.Rows)
	case role == plan.Input:
		c.CopyPart(bound, f.Resource)
	default:
		c.CopyPart(f.Resource, bound)
	}
}

// dropImports gives the caller's memory back, once the device has finished with it.
func (s *slot) dropImports() {
	if len(s.imports) > 0 {
		_ = s.wait() // the call has had this error already
	}
	for _, f := range s.imports {
		f.Buffer.Close()
	}
	clear(s.imports)
}
