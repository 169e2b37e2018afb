package gpu

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/vk"
)

// An Adapter is what a physical device says of itself.
type Adapter struct {
	Physical   vk.PhysicalDevice
	Properties vk.PhysicalDeviceProperties
	Memory     vk.PhysicalDeviceMemoryProperties

	Driver        string
	MaxAllocation uint64      // in bytes; 0 if the instance is Vulkan 1.0's
	Features      feature.Set // that it has; on a host's device, only those that are enabled

	families   []vk.QueueFamilyProperties
	family     uint32 // the one that dispatches go to
	extensions []string
}

// ExtensionNames returns the names that a Vulkan enumeration of extensions gives.
func ExtensionNames(list func(*uint32, *vk.ExtensionProperties) error) ([]string, error) {
	extensions, err := vk.Enumerate(list)
	names := make([]string, len(extensions))
	for i := range extensions {
		names[i] = vk.Text(extensions[i].ExtensionName[:])
	}
	return names, Classify(err)
}

// Describe queries a physical device. Follow it with [Adapter.UseFamily] or [Adapter.UseFirstFamily].
func Describe(api *vk.API, handle vk.PhysicalDevice) (_ *Adapter, err error) {
	a := &Adapter{Physical: handle}
	api.GetPhysicalDeviceProperties(handle, &a.Properties)
	if a.Properties.ApiVersion < vk.Version11 {
		return nil, fmt.Errorf("Vulkan 1.1 is %w", ErrUnsupported) //nolint:staticcheck // a proper noun
	}
	a.extensions, err = ExtensionNames(func(n *uint32, e *vk.ExtensionProperties) error {
		return api.EnumerateDeviceExtensionProperties(handle, nil, n, e)
	})
	if err != nil {
		return nil, err
	}
	a.families, _ = vk.Enumerate(func(n *uint32, f *vk.QueueFamilyProperties) error {
		api.GetPhysicalDeviceQueueFamilyProperties(handle, n, f)
		return nil
	})
	api.GetPhysicalDeviceMemoryProperties(handle, &a.Memory)

	driver := vk.PhysicalDeviceDriverProperties{SType: vk.StructureTypePhysicalDeviceDriverProperties}
	maintenance := vk.PhysicalDeviceMaintenance3Properties{SType: vk.StructureTypePhysicalDeviceMaintenance3Properties}
	if slices.Contains(a.extensions, "VK_KHR_driver_properties") {
		maintenance.PNext = unsafe.Pointer(&driver)
	}
	subgroup := vk.PhysicalDeviceSubgroupProperties{
		SType: vk.StructureTypePhysicalDeviceSubgroupProperties, PNext: unsafe.Pointer(&maintenance),
	}
	api.GetPhysicalDeviceProperties2(handle, &vk.PhysicalDeviceProperties2{
		SType: vk.StructureTypePhysicalDeviceProperties2, PNext: unsafe.Pointer(&subgroup),
	})
	a.Driver = strings.TrimSpace(vk.Text(driver.DriverName[:]) + " " + vk.Text(driver.DriverInfo[:]))
	a.Features = a.queryFeatures(api, &subgroup)

	// Any heap can take an allocation. On an APU the device-local one may be a small part of what it can use.
	a.MaxAllocation = min(maintenance.MaxMemoryAllocationSize, a.LargestHeap(0))
	return a, nil
}

// LargestHeap returns the bytes of the largest heap that has the flags.
func (a *Adapter) LargestHeap(flags vk.MemoryHeapFlags) (size uint64) {
	for _, heap := range a.Memory.MemoryHeaps[:a.Memory.MemoryHeapCount] {
		if heap.Flags&flags == flags {
			size = max(size, heap.Size)
		}
	}
	return size
}

// UseFamily chooses the queue family that dispatches go to, and reports whether that does compute.
func (a *Adapter) UseFamily(family uint32) bool {
	a.family = family
	return int(family) < len(a.families) && a.families[family].QueueFlags&vk.QueueComputeBit != 0
}

// UseFirstFamily chooses the first family that does compute, and reports whether there is one.
func (a *Adapter) UseFirstFamily() bool {
	for family := range a.families {
		if a.UseFamily(uint32(family)) {
			return true
		}
	}
	return false
}

// HasTimestamps reports whether dispatches can be timed.
func (a *Adapter) HasTimestamps() bool { return a.families[a.family].TimestampValidBits > 0 }

// HasTransferQueue reports whether the adapter has a copy engine.
func (a *Adapter) HasTransferQueue() bool { return a.transferFamily() >= 0 }
