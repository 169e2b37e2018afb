package gpu

import (
	"fmt"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// Memory says where a buffer lives.
type Memory uint8

// The places for a buffer.
const (
	Local  Memory = iota // on the device, out of the CPU's reach
	Mapped               // in reach of the CPU, which sees what the device does
	Cached               // in its reach, and quick for it to read; needs [Buffer.Flush] and [Buffer.Invalidate]
)

const (
	visible  = vk.MemoryPropertyHostVisibleBit
	coherent = vk.MemoryPropertyHostCoherentBit
	cached   = vk.MemoryPropertyHostCachedBit
)

// wantedMemory has the properties that serve each place, the best first. Reading uncached
// memory is many times slower, and so is a dispatch on the CPU's.
var wantedMemory = [...][]vk.MemoryPropertyFlags{
	Local:  {vk.MemoryPropertyDeviceLocalBit, 0},
	Mapped: {visible | coherent | cached, visible | coherent},
	Cached: {visible | coherent | cached, visible | cached, visible},
}

// A Buffer can be a uniform or storage buffer, and either end of a copy on any [Queue].
type Buffer struct {
	object
	size   int
	handle vk.Buffer
	memory allocation
	bytes  []byte
	whole  vk.MappedMemoryRange // unless it is coherent
}

// NewBuffer makes a buffer of size bytes, with undefined contents.
func (d *Device) NewBuffer(name string, size int, where Memory) (*Buffer, error) {
	b := &Buffer{size: size}
	if err := d.create(&b.object, func() error { return b.build(name, where) }, b.release); err != nil {
		return nil, fmt.Errorf("buffer %q (%d bytes): %w", name, size, err)
	}
	return b, nil
}

func (b *Buffer) build(name string, where Memory) (err error) {
	d := b.dev
	if err := d.fits(uint64(b.size)); err != nil {
		return err
	}
	// Any allocator then leaves room for a flush, which covers whole atoms.
	size := uint64(b.size)
	if where != Local {
		size = roundUp(size, d.atom())
	}
	if err := b.createHandle(size, nil); err != nil {
		return err
	}
	if b.memory, err = d.provide(b.handle, 0, where); err != nil {
		return err
	}
	if where != Local {
		b.bytes = unsafe.Slice((*byte)(b.memory.Mapped), b.size)
	}
	if m := b.memory; where != Local && d.incoherent(m.MemoryType) {
		b.whole = vk.MappedMemoryRange{
			SType: vk.StructureTypeMappedMemoryRange, Memory: vk.DeviceMemory(m.Memory), Offset: m.Offset, Size: size,
		}
	}
	return d.label(vk.ObjectTypeBuffer, uintptr(b.handle), name)
}

const bufferUsage = vk.BufferUsageUniformBufferBit | vk.BufferUsageStorageBufferBit |
	vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit

func (b *Buffer) createHandle(size uint64, next unsafe.Pointer) error {
	d := b.dev
	info := vk.BufferCreateInfo{SType: vk.StructureTypeBufferCreateInfo, PNext: next, Size: size, Usage: bufferUsage}
	info.SharingMode, info.QueueFamilyIndexCount, info.PQueueFamilyIndices = d.sharing()
	return d.check(d.api.CreateBuffer(d.handle, &info, &b.handle))
}

func (b *Buffer) release() {
	b.bytes = nil
	b.dev.api.DestroyBuffer(b.dev.handle, b.handle)
	b.dev.free(b.memory)
}

// Bytes returns the mapped memory, valid until Close. A Local buffer has none.
func (b *Buffer) Bytes() []byte { return b.bytes }

// Flush lets work that is submitted later see what the CPU wrote to a [Cached] buffer.
func (b *Buffer) Flush() error {
	if err := b.usable(); err != nil || b.whole.Size == 0 {
		return err
	}
	return b.dev.check(b.dev.api.FlushMappedMemoryRanges(b.dev.handle, 1, &b.whole))
}

// Invalidate lets the CPU see what finished work wrote to a [Cached] buffer.
func (b *Buffer) Invalidate() error {
	if err := b.usable(); err != nil || b.whole.Size == 0 {
		return err
	}
	return b.dev.check(b.dev.api.InvalidateMappedMemoryRanges(b.dev.handle, 1, &b.whole))
}

// Size returns the buffer's length in bytes.
func (b *Buffer) Size() int { return b.size }

// Close frees the buffer, which no unfinished work may still use.
func (b *Buffer) Close() {
	if b != nil {
		b.close()
	}
}
