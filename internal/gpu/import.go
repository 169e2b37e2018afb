package gpu

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// This file makes buffers of the caller's own memory, which the device then reads or writes with no copy by the CPU.

const (
	importExtension = "VK_EXT_external_memory_host"
	hostAllocation  = vk.ExternalMemoryHandleTypeHostAllocationBitEXT
)

// importAlignment returns the multiple of bytes that the adapter imports, or 0 if it cannot. One that is larger than
// a page will not do, since rounding to it could reach memory that is not there.
func (d *Device) importAlignment() uintptr {
	if !slices.Contains(d.extensions, importExtension) {
		return 0
	}
	host := vk.PhysicalDeviceExternalMemoryHostPropertiesEXT{SType: vk.StructureTypePhysicalDeviceExternalMemoryHostPropertiesEXT}
	d.api.GetPhysicalDeviceProperties2(d.Physical, &vk.PhysicalDeviceProperties2{
		SType: vk.StructureTypePhysicalDeviceProperties2, PNext: unsafe.Pointer(&host),
	})
	buffers := vk.ExternalBufferProperties{SType: vk.StructureTypeExternalBufferProperties}
	d.api.GetPhysicalDeviceExternalBufferProperties(d.Physical, &vk.PhysicalDeviceExternalBufferInfo{
		SType: vk.StructureTypePhysicalDeviceExternalBufferInfo, Usage: bufferUsage, HandleType: hostAllocation,
	}, &buffers)
	importable := buffers.ExternalMemoryProperties.ExternalMemoryFeatures&vk.ExternalMemoryFeatureImportableBit != 0
	if !importable || host.MinImportedHostPointerAlignment > uint64(os.Getpagesize()) {
		return 0
	}
	return uintptr(os.Getpagesize())
}

// CanImport reports whether [Device.ImportBuffer] may succeed.
func (d *Device) CanImport() bool { return d.importPage != 0 }

var errNotOrdinary = errors.New("the memory is read-only, shared or backed by a file")

// ImportBuffer makes a buffer of the whole pages that hold some bytes, and returns where those start in it. It needs no
// flush, and has no [Buffer.Bytes]. The caller keeps the memory alive until Close. Any import may fail, and then has
// changed nothing.
func (d *Device) ImportBuffer(name string, start unsafe.Pointer, length int) (_ *Buffer, offset int, err error) {
	if !d.CanImport() {
		return nil, 0, fmt.Errorf("importing memory is %w", ErrUnsupported)
	}
	offset = int(uintptr(start) % d.importPage)
	first, size := uintptr(start)-uintptr(offset), roundUp(uint64(offset+length), uint64(d.importPage))
	// A driver may accept other pages, and fault only when the device touches them.
	if !isOrdinaryMemory(first, first+uintptr(size)) {
		return nil, 0, errNotOrdinary
	}
	b := &Buffer{size: int(size)}
	var memory vk.DeviceMemory
	release := func() {
		d.api.DestroyBuffer(d.handle, b.handle)
		d.api.FreeMemory(d.handle, memory)
	}
	if err := d.create(&b.object, func() error { return b.buildOver(name, first, &memory) }, release); err != nil {
		return nil, 0, err
	}
	return b, offset, nil
}

func (b *Buffer) buildOver(name string, pages uintptr, memory *vk.DeviceMemory) error {
	d, size := b.dev, uint64(b.size)
	if err := d.fits(size); err != nil {
		return err
	}
	pointer := vk.MemoryHostPointerPropertiesEXT{SType: vk.StructureTypeMemoryHostPointerPropertiesEXT}
	if err := d.api.GetMemoryHostPointerPropertiesEXT(d.handle, hostAllocation, pages, &pointer); err != nil {
		return d.check(err)
	}
	external := vk.ExternalMemoryBufferCreateInfo{SType: vk.StructureTypeExternalMemoryBufferCreateInfo, HandleTypes: hostAllocation}
	if err := b.createHandle(size, unsafe.Pointer(&external)); err != nil {
		return err
	}
	var need vk.MemoryRequirements
	d.api.GetBufferMemoryRequirements(d.handle, b.handle, &need)
	memoryType, found := d.coherentType(need.MemoryTypeBits & pointer.MemoryTypeBits)
	if !found || need.Size > size {
		return fmt.Errorf("a coherent buffer of these pages is %w", ErrUnsupported)
	}
	var imported vk.DeviceMemory // which a call that fails may leave undefined
	err := d.api.AllocateMemory(d.handle, &vk.MemoryAllocateInfo{
		SType: vk.StructureTypeMemoryAllocateInfo, AllocationSize: size, MemoryTypeIndex: memoryType,
		PNext: unsafe.Pointer(&vk.ImportMemoryHostPointerInfoEXT{
			SType: vk.StructureTypeImportMemoryHostPointerInfoEXT, HandleType: hostAllocation, PHostPointer: pages,
		}),
	}, &imported)
	if err != nil {
		return d.check(err)
	}
	*memory = imported
	if err := d.api.BindBufferMemory(d.handle, b.handle, imported, 0); err != nil {
		return d.check(err)
	}
	return d.label(vk.ObjectTypeBuffer, uintptr(b.handle), name)
}

// coherentType returns the first coherent type among some. A flush of any other would cover the caller's neighbouring bytes.
func (d *Device) coherentType(bits uint32) (index uint32, found bool) {
	for i, t := range d.Memory.MemoryTypes[:d.Memory.MemoryTypeCount] {
		if bits&(1<<i) != 0 && t.PropertyFlags&coherent != 0 && t.PropertyFlags&^plainMemory == 0 {
			return uint32(i), true
		}
	}
	return 0, false
}
