package device

import "github.com/vkfx/vkfx/internal/gpu"

// MemoryUsage is the Vulkan memory that vkfx holds on a device, for all of its programs. Sizes are in bytes.
type MemoryUsage struct {
	Used        int64 // by images and buffers
	Reserved    int64 // from the driver or from the host's [Allocator], including what is used
	Allocations int   // that the reserved memory came in
}

// MemoryUsage reports what vkfx holds now.
func (d *Device) MemoryUsage() MemoryUsage {
	if d.low() == nil {
		return MemoryUsage{}
	}
	u := d.low().Usage()
	return MemoryUsage{Used: u.Bytes, Reserved: u.Reserved, Allocations: u.Allocations}
}

// An Allocator gives vkfx a host's memory, one buffer or image at a time:
//
//	Allocate(MemoryRequest) (Allocation, error)
//	Free(Allocation)
//
// Calls for one device never overlap. They come from any goroutine that calls vkfx, and must not call it themselves.
// An error from Allocate fails the call that needed the memory with [ErrOutOfMemory]. Free gets each allocation once,
// after its buffer or image is destroyed, and at the latest during [Device.Close].
type Allocator = gpu.Allocator

// A MemoryRequest asks for the memory of one buffer or one optimally tiled image:
//
//	Buffer, Image       uint64 // the VkBuffer or the VkImage; the other is 0
//	Size, Alignment     uint64 // with MemoryTypeBits, its VkMemoryRequirements
//	MemoryTypeBits      uint32 // only types that have the required properties
//	Required, Preferred uint32 // VkMemoryPropertyFlags
//	Mapped              bool   // whether the memory must stay mapped until it is freed
//
// Mapped memory need not be coherent. Its size and alignment cover whole multiples of nonCoherentAtomSize,
// and vkfx flushes and invalidates it. Keep buffers and images bufferImageGranularity apart.
type MemoryRequest = gpu.MemoryRequest

// An Allocation answers a [MemoryRequest]:
//
//	Memory, Offset uint64         // the VkDeviceMemory, and where the allocation starts in it
//	MemoryType     uint32         // its index
//	Mapped         unsafe.Pointer // the address of the byte at Offset, if that was asked for
//	Bound          bool           // whether the host has bound it, as under its own lock; if not, vkfx does
//	Cookie         uintptr        // for the host, such as a VmaAllocation
type Allocation = gpu.Allocation
