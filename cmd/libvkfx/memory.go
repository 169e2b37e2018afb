//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"unsafe"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/vk"
)

// An allocator passes requests for memory to the host's callbacks.
type allocator struct {
	allocate C.vkfx_allocate_callback
	free     C.vkfx_free_callback
	user     uintptr // which need not be a valid address
}

// allocatorOf returns nil if the host has none.
func allocatorOf(h *C.vkfx_host) (device.Allocator, error) {
	if (h.allocate_memory == nil) != (h.free_memory == nil) {
		return nil, wrongf("give both allocate_memory and free_memory, or neither")
	}
	if h.allocate_memory == nil {
		return nil, nil
	}
	return allocator{h.allocate_memory, h.free_memory, *(*uintptr)(unsafe.Pointer(&h.memory_user))}, nil
}

func (a allocator) Allocate(r device.MemoryRequest) (device.Allocation, error) {
	request := C.vkfx_memory_request{
		size: C.sizeof_vkfx_memory_request, buffer: C.uint64_t(r.Buffer), image: C.uint64_t(r.Image),
		bytes: C.uint64_t(r.Size), alignment: C.uint64_t(r.Alignment), memory_type_bits: C.uint32_t(r.MemoryTypeBits),
		required_flags: C.uint32_t(r.Required), preferred_flags: C.uint32_t(r.Preferred), mapped: truth(r.Mapped),
	}
	m := C.vkfx_allocation{size: C.sizeof_vkfx_allocation}
	if result := C.call_allocate(a.allocate, C.uintptr_t(a.user), &request, &m); result != 0 {
		return device.Allocation{}, vk.Result(result)
	}
	return device.Allocation{
		Memory: uint64(m.memory), Offset: uint64(m.offset), MemoryType: uint32(m.memory_type),
		Mapped: m.mapped, Bound: m.bound != 0, Cookie: uintptr(m.cookie),
	}, nil
}

func (a allocator) Free(m device.Allocation) {
	C.call_free(a.free, C.uintptr_t(a.user), &C.vkfx_allocation{
		size: C.sizeof_vkfx_allocation, memory: C.uint64_t(m.Memory), offset: C.uint64_t(m.Offset),
		memory_type: C.uint32_t(m.MemoryType), mapped: m.Mapped, bound: truth(m.Bound), cookie: C.uintptr_t(m.Cookie),
	})
}

//export vkfx_device_memory
func vkfx_device_memory(h *C.vkfx_device, into *C.vkfx_memory_usage) C.vkfx_result {
	return use(handleOf(h), "device", func(d *deviceObject) error {
		if _, err := sizeOf(into); err != nil {
			return err
		}
		u := d.MemoryUsage()
		into.used, into.reserved, into.allocations = C.uint64_t(u.Used), C.uint64_t(u.Reserved), C.uint64_t(u.Allocations)
		return nil
	})
}
