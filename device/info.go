package device

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/gpu"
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

	// Features are those that shaders may use. [Open] enables all that a device has.
	Features Features `json:"features"`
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

type physical struct {
	info    Info
	adapter *gpu.Adapter
}

// List describes the devices that [Open] can use.
func List() ([]Info, error) {
	api, err := loadAPI(0, 0)
	if err != nil {
		return nil, err
	}
	instance, err := gpu.CreateInstance(api, application, false)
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
	handles, err := vk.Enumerate(func(n *uint32, p *vk.PhysicalDevice) error {
		return api.EnumeratePhysicalDevices(instance, n, p)
	})
	// The loader answers so when none of its drivers finds hardware.
	if err != nil && !errors.Is(err, vk.ErrorInitializationFailed) {
		return nil, gpu.Classify(err)
	}
	var all []*physical
	var failure error
	for _, handle := range handles {
		adapter, err := gpu.Describe(api, handle)
		switch {
		case errors.Is(err, ErrUnsupported):
		case err != nil:
			failure = cmp.Or(failure, err) // one driver's failure must not hide the others' devices
		case adapter.UseFirstFamily():
			info := infoOf(adapter)
			info.Index, info.TransferQueue = len(all), adapter.HasTransferQueue()
			all = append(all, &physical{info, adapter})
		}
	}
	if len(all) == 0 {
		return nil, cmp.Or(failure, gpu.ErrNoDriver)
	}
	return all, nil
}

func infoOf(a *gpu.Adapter) Info {
	version, l := a.Properties.ApiVersion, &a.Properties.Limits
	group := l.MaxComputeWorkGroupSize
	return Info{
		Name:           vk.Text(a.Properties.DeviceName[:]),
		Type:           typeOf(a.Properties.DeviceType),
		Driver:         a.Driver,
		Vulkan:         fmt.Sprintf("%d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff),
		Memory:         int64(a.LargestHeap(vk.MemoryHeapDeviceLocalBit)),
		Timestamps:     a.HasTimestamps(),
		QuadOperations: a.Features&SubgroupQuad != 0,
		Features:       a.Features,
		Limits: Limits{
			ImageSide:     int(l.MaxImageDimension2D),
			Allocation:    int64(a.MaxAllocation),
			StorageBuffer: int(l.MaxStorageBufferRange),
			SharedMemory:  int(l.MaxComputeSharedMemorySize),
			FilterBits:    int(l.SubTexelPrecisionBits),
			PushConstants: int(l.MaxPushConstantsSize),
			Invocations:   int(l.MaxComputeWorkGroupInvocations),
			GroupSize:     [3]int{int(group[0]), int(group[1]), int(group[2])},
		},
	}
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
// that is not an index, such as 4090, counts as part of a name.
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
