package hosttest

import (
	"errors"
	"unsafe"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/vk"
)

// An Allocator is a host's. It gives each request the end of a VkDeviceMemory of its own, so that validation reports
// an offset that is ignored and a flush that is too long.
type Allocator struct {
	Binds  bool                     // whether it binds the memory itself
	Full   bool                     // whether it refuses every request
	Damage func(*device.Allocation) // if set, changes each answer

	Given, Mapped int // how many requests it has met, and how many of those it mapped
	Live          map[uintptr]vk.DeviceMemory

	host *Host
}

// ErrFull is what an [Allocator] that is full returns.
var ErrFull = errors.New("the test's allocator is full")

// UseAllocator imports the device anew, with an allocator. Call it before making any image.
func (h *Host) UseAllocator() *Allocator {
	a := &Allocator{host: h, Live: map[uintptr]vk.DeviceMemory{}}
	h.Handles.Allocator = a
	h.Reimport()
	return a
}

// Reimport replaces Device with one that is imported from Handles as they are now. Call it before making any image.
func (h *Host) Reimport() {
	h.check(h.Device.Close())
	var err error
	h.Device, err = device.Import(h.Handles)
	h.check(err)
}

// Allocate is that of [device.Allocator].
func (a *Allocator) Allocate(r device.MemoryRequest) (device.Allocation, error) {
	if a.Full {
		return device.Allocation{}, ErrFull
	}
	h := a.host
	need := vk.MemoryRequirements{Size: r.Alignment + r.Size, MemoryTypeBits: r.MemoryTypeBits}
	memory, memoryType := h.allocateTyped(need, vk.MemoryPropertyFlags(r.Required|r.Preferred))
	a.Given++
	given := device.Allocation{
		Memory: uint64(memory), Offset: r.Alignment, MemoryType: memoryType, Bound: a.Binds, Cookie: uintptr(a.Given),
	}
	a.Live[given.Cookie] = memory
	if r.Mapped {
		a.Mapped++
		h.check(h.api.MapMemory(h.handle, memory, 0, vk.WholeSize, 0, &given.Mapped))
		given.Mapped = unsafe.Add(given.Mapped, given.Offset)
	}
	if a.Binds && r.Image != 0 {
		h.check(h.api.BindImageMemory(h.handle, vk.Image(r.Image), memory, given.Offset))
	} else if a.Binds {
		h.check(h.api.BindBufferMemory(h.handle, vk.Buffer(r.Buffer), memory, given.Offset))
	}
	if a.Damage != nil {
		a.Damage(&given)
	}
	return given, nil
}

// Free is that of [device.Allocator].
func (a *Allocator) Free(given device.Allocation) {
	memory, live := a.Live[given.Cookie]
	if !live {
		a.host.tb.Errorf("%+v was freed twice, or never allocated", given)
	}
	a.host.api.FreeMemory(a.host.handle, memory)
	delete(a.Live, given.Cookie)
}
