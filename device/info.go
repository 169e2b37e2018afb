package device

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// Type is the kind of hardware behind a device.
type Type uint8

// The types, in the order that [Open] prefers them.
const (
	Discrete Type = iota
	Integrated
	Virtual
	Software
)

func (t Type) String() string {
	return [...]string{"discrete", "integrated", "virtual", "software"}[min(t, Software)]
}

// MarshalText writes the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Info describes a device.
type Info struct {
	Index      int    `json:"index"`
	Name       string `json:"name"`
	Type       Type   `json:"type"`
	Driver     string `json:"driver"`
	Vulkan     string `json:"vulkan"`     // the version
	Memory     int64  `json:"memory"`     // the largest device-local heap, in bytes
	Timestamps bool   `json:"timestamps"` // whether dispatches can be timed
	Limits     Limits `json:"limits"`

	// TransferQueue is whether copies can run beside dispatches. They never can on a host's device.
	TransferQueue bool `json:"transfer_queue"`

	// QuadOperations is whether compute shaders have subgroup quad operations, which need no feature enabled.
	QuadOperations bool `json:"quad_operations"`
}

// Limits are those that a pass graph can run into. Sizes are in bytes.
type Limits struct {
	ImageSide     int    `json:"image_side"` // in pixels
	Allocation    int64  `json:"allocation"`
	StorageBuffer int    `json:"storage_buffer"`
	SharedMemory  int    `json:"shared_memory"`
	PushConstants int    `json:"push_constants"`
	Invocations   int    `json:"invocations"` // per workgroup
	GroupSize     [3]int `json:"group_size"`
	FilterBits    int    `json:"filter_bits"` // of a sampler's weights
}

// physical is what a physical device says of itself.
type physical struct {
	info       Info
	adapter    vk.PhysicalDevice
	properties vk.PhysicalDeviceProperties
	memory     vk.PhysicalDeviceMemoryProperties
	families   []vk.QueueFamilyProperties
	extensions []string
	family     uint32
}

// List describes the devices that [Open] can use.
func List() ([]Info, error) {
	api, err := loadAPI(0, 0)
	if err != nil {
		return nil, err
	}
	instance, err := createInstance(api, false)
	if err != nil {
		return nil, err
	}
	defer api.DestroyInstance(instance)
	all, err := usableDevices(api, instance)
	var infos []Info
	for _, p := range all {
		infos = append(infos, p.info)
	}
	return infos, err
}

func usableDevices(api *vk.API, instance vk.Instance) ([]*physical, error) {
	handles, err := vk.Enumerate(func(n *uint32, p *vk.PhysicalDevice) error { return api.EnumeratePhysicalDevices(instance, n, p) })
	// The loader answers so when none of its drivers finds hardware.
	if err != nil && !errors.Is(err, vk.ErrorInitializationFailed) {
		return nil, classify(err)
	}
	var all []*physical
	var failure error
	for _, handle := range handles {
		p, err := describe(api, handle)
		if errors.Is(err, ErrUnsupported) {
			continue
		} else if err != nil {
			// One driver's failure must not hide the others' devices.
			failure = cmp.Or(failure, err)
			continue
		}
		if family := slices.IndexFunc(p.families, computes); family >= 0 {
			p.useFamily(uint32(family))
			p.info.Index, p.info.TransferQueue = len(all), p.transferFamily() >= 0
			all = append(all, p)
		}
	}
	if len(all) == 0 {
		return nil, cmp.Or(failure, errNoDriver)
	}
	return all, nil
}

func computes(f vk.QueueFamilyProperties) bool { return f.QueueFlags&vk.QueueComputeBit != 0 }

func (p *physical) useFamily(family uint32) {
	p.family = family
	p.info.Timestamps = p.families[family].TimestampValidBits > 0
}

func describe(api *vk.API, handle vk.PhysicalDevice) (*physical, error) {
	p := &physical{adapter: handle}
	api.GetPhysicalDeviceProperties(handle, &p.properties)
	version := p.properties.ApiVersion
	if version < vk.Version11 {
		return nil, fmt.Errorf("Vulkan 1.1 is %w", ErrUnsupported) //nolint:staticcheck // a proper noun
	}
	var err error
	p.extensions, err = extensionNames(func(n *uint32, e *vk.ExtensionProperties) error {
		return api.EnumerateDeviceExtensionProperties(handle, nil, n, e)
	})
	if err != nil {
		return nil, err
	}
	p.families, _ = vk.Enumerate(func(n *uint32, f *vk.QueueFamilyProperties) error {
		api.GetPhysicalDeviceQueueFamilyProperties(handle, n, f)
		return nil
	})
	api.GetPhysicalDeviceMemoryProperties(handle, &p.memory)

	driver := vk.PhysicalDeviceDriverProperties{SType: vk.StructureTypePhysicalDeviceDriverProperties}
	maintenance := vk.PhysicalDeviceMaintenance3Properties{SType: vk.StructureTypePhysicalDeviceMaintenance3Properties}
	if slices.Contains(p.extensions, "VK_KHR_driver_properties") {
		maintenance.PNext = unsafe.Pointer(&driver)
	}
	subgroup := vk.PhysicalDeviceSubgroupProperties{
		SType: vk.StructureTypePhysicalDeviceSubgroupProperties, PNext: unsafe.Pointer(&maintenance),
	}
	api.GetPhysicalDeviceProperties2(handle, &vk.PhysicalDeviceProperties2{
		SType: vk.StructureTypePhysicalDeviceProperties2, PNext: unsafe.Pointer(&subgroup),
	})

	l := &p.properties.Limits
	p.info = Info{
		Name:   vk.Text(p.properties.DeviceName[:]),
		Type:   typeOf(p.properties.DeviceType),
		Driver: strings.TrimSpace(vk.Text(driver.DriverName[:]) + " " + vk.Text(driver.DriverInfo[:])),
		Vulkan: fmt.Sprintf("%d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff),
		Limits: Limits{
			ImageSide:     int(l.MaxImageDimension2D),
			StorageBuffer: int(l.MaxStorageBufferRange),
			SharedMemory:  int(l.MaxComputeSharedMemorySize),
			FilterBits:    int(l.SubTexelPrecisionBits),
			PushConstants: int(l.MaxPushConstantsSize),
			Invocations:   int(l.MaxComputeWorkGroupInvocations),
			GroupSize:     [3]int{int(l.MaxComputeWorkGroupSize[0]), int(l.MaxComputeWorkGroupSize[1]), int(l.MaxComputeWorkGroupSize[2])},
		},
	}
	p.info.QuadOperations = subgroup.SubgroupSize >= 4 && subgroup.SupportedStages&vk.ShaderStageComputeBit != 0 &&
		subgroup.SupportedOperations&vk.SubgroupFeatureQuadBit != 0

	// Any heap can take an allocation. On an APU the device-local one may be a small part of what it can use.
	var largestHeap uint64
	for _, heap := range p.memory.MemoryHeaps[:p.memory.MemoryHeapCount] {
		largestHeap = max(largestHeap, heap.Size)
		if heap.Flags&vk.MemoryHeapDeviceLocalBit != 0 {
			p.info.Memory = max(p.info.Memory, int64(heap.Size))
		}
	}
	p.info.Limits.Allocation = int64(min(maintenance.MaxMemoryAllocationSize, largestHeap))
	return p, nil
}

func typeOf(t vk.PhysicalDeviceType) Type {
	switch t {
	case vk.PhysicalDeviceTypeDiscreteGpu:
		return Discrete
	case vk.PhysicalDeviceTypeIntegratedGpu:
		return Integrated
	case vk.PhysicalDeviceTypeCpu:
		return Software
	default:
		return Virtual
	}
}

// choose returns the devices that an index or part of a name matches, the best type first. A number
// that is no index, such as 4090, counts as part of a name.
func choose(all []*physical, wanted string) ([]*physical, error) {
	wanted = strings.TrimSpace(wanted)
	if index, err := strconv.Atoi(wanted); err == nil && index >= 0 && index < len(all) {
		return all[index : index+1], nil
	}
	isIndex := len(wanted) <= 2 && wanted != "" && strings.Trim(wanted, "0123456789") == ""
	var matches []*physical
	var names []string
	for _, p := range all {
		if !isIndex && strings.Contains(strings.ToLower(p.info.Name), strings.ToLower(wanted)) {
			matches = append(matches, p)
		}
		names = append(names, fmt.Sprintf("%d: %s", p.info.Index, p.info.Name))
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%w matches %q: choose from %s", ErrNoDevice, wanted, strings.Join(names, "; "))
	}
	slices.SortStableFunc(matches, func(a, b *physical) int { return cmp.Compare(a.info.Type, b.info.Type) })
	return matches, nil
}
