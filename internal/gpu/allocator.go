package gpu

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// This file gives images and buffers their memory: from a host's allocator if there is one, and else from vkfx's blocks.

// An Allocator is a host's. Package device documents it, with its two structs.
type Allocator interface {
	Allocate(MemoryRequest) (Allocation, error)
	Free(Allocation)
}

// A MemoryRequest asks for the memory of one buffer or one optimally tiled image.
type MemoryRequest struct {
	Buffer, Image       uint64
	Size, Alignment     uint64
	MemoryTypeBits      uint32
	Required, Preferred uint32
	Mapped              bool
}

// An Allocation answers a [MemoryRequest].
type Allocation struct {
	Memory, Offset uint64
	MemoryType     uint32
	Mapped         unsafe.Pointer
	Bound          bool
	Cookie         uintptr
}

// An allocation is the memory of one image or buffer.
type allocation struct {
	Allocation
	size  uint64
	block *block // nil if it is a host's
}

// hostsProperties is [wantedMemory] in the form that a host's allocator takes.
var hostsProperties = [...]struct{ required, preferred vk.MemoryPropertyFlags }{
	Local:  {0, vk.MemoryPropertyDeviceLocalBit},
	Mapped: {visible | coherent, cached},
	Cached: {visible, cached},
}

// provide allocates and binds the memory of a buffer or an image, whichever is not null.
// Free the result even if there is an error.
func (d *Device) provide(buffer vk.Buffer, image vk.Image, where Memory) (m allocation, err error) {
	var need vk.MemoryRequirements
	if image != 0 {
		d.api.GetImageMemoryRequirements(d.handle, image, &need)
	} else {
		d.api.GetBufferMemoryRequirements(d.handle, buffer, &need)
	}
	if err := d.fits(need.Size); err != nil {
		return m, err
	}
	if d.allocator.host != nil {
		m, err = d.askHost(buffer, image, need, where)
	} else {
		m, err = d.allocate(need, image != 0, wantedMemory[where])
	}
	switch {
	case err != nil || m.Bound:
		return m, err
	case image != 0:
		return m, d.check(d.api.BindImageMemory(d.handle, image, vk.DeviceMemory(m.Memory), m.Offset))
	}
	return m, d.check(d.api.BindBufferMemory(d.handle, buffer, vk.DeviceMemory(m.Memory), m.Offset))
}

func (d *Device) askHost(buffer vk.Buffer, image vk.Image, need vk.MemoryRequirements, where Memory) (allocation, error) {
	wanted := hostsProperties[where]
	r := MemoryRequest{
		Buffer: uint64(buffer), Image: uint64(image), Size: need.Size, Alignment: need.Alignment,
		Required: uint32(wanted.required), Preferred: uint32(wanted.preferred), Mapped: where != Local,
	}
	for i, t := range d.Memory.MemoryTypes[:d.Memory.MemoryTypeCount] {
		if t.PropertyFlags&wanted.required == wanted.required && t.PropertyFlags&^plainMemory == 0 {
			r.MemoryTypeBits |= need.MemoryTypeBits & (1 << i)
		}
	}
	if r.Mapped {
		r.Alignment = max(r.Alignment, d.atom())
	}
	a := &d.allocator
	a.lock.Lock()
	defer a.lock.Unlock()
	given, err := a.host.Allocate(r)
	if err != nil {
		return allocation{}, fmt.Errorf("%w: the host's allocator gave no %d bytes: %w", ErrOutOfMemory, r.Size, err)
	}
	a.used += r.Size
	a.borrowed++
	return allocation{Allocation: given, size: r.Size}, d.checkAnswer(r, given, need.Alignment)
}

// checkAnswer refuses what would crash the driver or give wrong pixels. An allocator that asks the driver for
// the requirements itself need heed the atom only where the memory is not coherent.
func (d *Device) checkAnswer(r MemoryRequest, given Allocation, driversAlignment uint64) error {
	switch {
	case given.Memory == 0:
		return errors.New("the host's allocator gave a null VkDeviceMemory")
	case r.MemoryTypeBits>>given.MemoryType&1 == 0:
		return fmt.Errorf("the host's allocator gave memory type %d, which is not in the bits %#x", given.MemoryType, r.MemoryTypeBits)
	case given.Offset%driversAlignment != 0, d.incoherent(given.MemoryType) && given.Offset%r.Alignment != 0:
		return fmt.Errorf("the host's allocator gave offset %d, which is not a multiple of %d", given.Offset, r.Alignment)
	case r.Mapped && given.Mapped == nil:
		return errors.New("the host's allocator did not map memory that must be mapped")
	}
	return nil
}

func (d *Device) free(m allocation) {
	if m.size == 0 {
		return
	}
	a := &d.allocator
	a.lock.Lock()
	defer a.lock.Unlock()
	a.used -= m.size
	if m.block != nil {
		d.giveBack(m.block, span{m.Offset, m.size})
		return
	}
	a.borrowed--
	a.host.Free(m.Allocation)
}

func (a *allocator) usage() (used, reserved int64, allocations int) {
	a.lock.Lock()
	defer a.lock.Unlock()
	if a.host != nil {
		return int64(a.used), int64(a.used), a.borrowed
	}
	for _, b := range a.blocks {
		reserved += int64(b.size)
	}
	return int64(a.used), reserved, len(a.blocks)
}
