package device

import (
	"errors"
	"fmt"
	"image"
	"log/slog"

	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Host is another program's Vulkan device, as raw handles. Its instance must
// ask for Vulkan 1.1 or later. The built-in effects need no feature or extension.
// To run users' shaders, enable robustBufferAccess and robustImageAccess, so that
// one which indexes out of bounds cannot damage other resources.
type Host struct {
	Instance, PhysicalDevice, Device uintptr
	// QueueFamily is that of the queue that the recordings go to. It must do compute.
	QueueFamily uint32
	// GetInstanceProcAddr is the address of the host's vkGetInstanceProcAddr.
	// Zero means that of the system's loader.
	GetInstanceProcAddr uintptr
	// GetDeviceProcAddr is for a host that is a layer. Zero means the one that the first gives.
	GetDeviceProcAddr uintptr

	// Features are the optional ones that the host enabled. vkfx finds the subgroup operations itself.
	Features Features

	// Allocator, if it is set, supplies all of vkfx's memory. vkfx then never calls vkAllocateMemory or vkMapMemory.
	Allocator Allocator

	CacheDir    string       // as in [Options]
	NoDiskCache bool         // as in [Options]
	Logger      *slog.Logger // as in [Options]
}

var errOldInstance = fmt.Errorf("%w: the host's instance or device is Vulkan 1.0: set apiVersion to 1.1 or later", ErrUnsupported)

// Import borrows a host's device, which must outlive the result. vkfx never
// submits to it, waits on it or destroys it.
func Import(h Host) (*Device, error) {
	if h.Instance == 0 || h.PhysicalDevice == 0 || h.Device == 0 {
		return nil, fmt.Errorf("%w: the host's instance, physical device and device are all needed", ErrNoDevice)
	}
	api, err := loadAPI(h.GetInstanceProcAddr, vk.Instance(h.Instance))
	if err != nil {
		return nil, err
	}
	handle := vk.Device(h.Device)
	if !api.UseHostsDevice(handle, h.GetDeviceProcAddr) {
		return nil, fmt.Errorf("%w: the host's vkGetInstanceProcAddr does not know vkGetDeviceProcAddr, so give that too", ErrNoDevice)
	}
	// An instance's version cannot be queried, but a driver withholds the commands of later ones. The probe must
	// be a command that the loader does not answer for itself, as it does for vkGetDeviceQueue2.
	if api.GetDeviceProcAddr(handle, vk.CString("vkCmdDispatchBase")) == 0 {
		return nil, errOldInstance
	}
	adapter, err := gpu.Describe(api, vk.PhysicalDevice(h.PhysicalDevice))
	if err != nil {
		return nil, err
	}
	// Some drivers give every command to any instance. The loader still leaves 1.1's limits unset for one of 1.0.
	if adapter.MaxAllocation == 0 {
		return nil, errOldInstance
	}
	if !adapter.UseFamily(h.QueueFamily) {
		return nil, fmt.Errorf("compute on queue family %d is %w", h.QueueFamily, ErrUnsupported)
	}
	adapter.Features &= h.Features | feature.SubgroupOperations
	low := gpu.Import(gpu.Config{API: api, Adapter: adapter, Log: orDiscard(h.Logger), Allocator: h.Allocator}, handle)
	if err := low.Start(cacheDir(h.CacheDir, h.NoDiskCache)); err != nil {
		low.Close()
		return nil, err
	}
	return &Device{lowTier: opaque.New(low), info: infoOf(adapter)}, nil
}

// A HostImage is a host's optimally tiled 2D image, as it was created, and the one level
// and layer of it that vkfx is to use. Its barriers touch no other.
type HostImage struct {
	Name   string // for errors
	Handle uint64
	Format Format
	Size   image.Point // of level 0
	Usage  ImageUsage

	Level, Layer int
	Samples      int // zero means 1, and more are refused
}

// Wrap makes a host's image usable. Wrap it once, and close the result when the
// recordings that use it have finished, before destroying the image.
func (d *Device) Wrap(h HostImage) (*Image, error) {
	err := d.check(h)
	var img *Image
	if err == nil {
		size := image.Pt(max(h.Size.X>>h.Level, 1), max(h.Size.Y>>h.Level, 1))
		img, err = d.low().Wrap(h.Name, vk.Image(h.Handle), h.Format, size, h.Usage, uint32(h.Level), uint32(h.Layer))
	}
	if err != nil {
		return nil, fmt.Errorf("the host's image %q (%dx%d %v): %w", h.Name, h.Size.X, h.Size.Y, h.Format, err)
	}
	return img, nil
}

func (d *Device) check(h HostImage) error {
	switch {
	case d.low() == nil:
		return d.Err()
	case h.Handle == 0 || min(h.Size.X, h.Size.Y) < 1:
		return errors.New("it needs a handle and a size")
	case h.Format.Size() == 0:
		return fmt.Errorf("the format is %w", ErrUnsupported)
	case h.Samples < 0 || h.Samples > 1:
		return fmt.Errorf("it is multisampled, with %d samples, which is %w: resolve it first", h.Samples, ErrUnsupported)
	case h.Level < 0 || max(h.Size.X, h.Size.Y)>>h.Level == 0:
		return fmt.Errorf("no image of that size has a level %d", h.Level)
	case h.Layer < 0 || h.Layer >= int(d.low().Properties.Limits.MaxImageArrayLayers):
		return fmt.Errorf("no image on this device has a layer %d", h.Layer)
	}
	return nil
}
