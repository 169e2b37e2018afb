package device

import (
	"errors"
	"fmt"
	"image"
	"log/slog"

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

	CacheDir string       // as in [Options]
	Logger   *slog.Logger // as in [Options]
}

var errImported = errors.New("vkfx never submits to an imported device: record into the host's command buffer")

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
	d := newDevice(api, h.Logger)
	d.imported, d.instance, d.handle = true, vk.Instance(h.Instance), vk.Device(h.Device)
	if !api.UseHostsDevice(d.handle, h.GetDeviceProcAddr) {
		return nil, fmt.Errorf("%w: the host's vkGetInstanceProcAddr does not know vkGetDeviceProcAddr, so give that too", ErrNoDevice)
	}
	// An instance's version cannot be queried, but a driver withholds the commands of later ones. The probe must
	// be a command that the loader does not answer for itself, as it does for vkGetDeviceQueue2.
	if api.GetDeviceProcAddr(d.handle, vk.CString("vkCmdDispatchBase")) == 0 {
		return nil, errOldInstance
	}
	if d.physical, err = describe(api, vk.PhysicalDevice(h.PhysicalDevice)); err != nil {
		return nil, err
	}
	// Some drivers give every command to any instance. The loader still leaves 1.1's limits unset for one of 1.0.
	if d.info.Limits.Allocation == 0 {
		return nil, errOldInstance
	}
	if int(h.QueueFamily) >= len(d.families) || !computes(d.families[h.QueueFamily]) {
		return nil, fmt.Errorf("compute on queue family %d is %w", h.QueueFamily, ErrUnsupported)
	}
	d.useFamily(h.QueueFamily)
	if err := d.start(h.CacheDir); err != nil {
		_ = d.Close() // the first error is the cause
		return nil, err
	}
	return d, nil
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
	img := &Image{name: h.Name, format: h.Format, handle: vk.Image(h.Handle), wrapped: true, level: uint32(h.Level), layer: uint32(h.Layer)}
	img.size = image.Pt(max(h.Size.X>>img.level, 1), max(h.Size.Y>>img.level, 1))
	build := func() error {
		switch {
		case h.Handle == 0 || min(h.Size.X, h.Size.Y) < 1:
			return errors.New("it needs a handle and a size")
		case h.Format.Size() == 0:
			return fmt.Errorf("the format is %w", ErrUnsupported)
		case h.Samples < 0 || h.Samples > 1:
			return fmt.Errorf("it is multisampled, with %d samples, which is %w: resolve it first", h.Samples, ErrUnsupported)
		case h.Level < 0 || max(h.Size.X, h.Size.Y)>>h.Level == 0:
			return fmt.Errorf("no image of that size has a level %d", h.Level)
		case h.Layer < 0 || h.Layer >= int(d.properties.Limits.MaxImageArrayLayers):
			return fmt.Errorf("no image on this device has a layer %d", h.Layer)
		}
		img.usage = d.usageOf(h.Format, h.Usage)
		return img.buildView()
	}
	if err := d.create(&img.object, build, img.release); err != nil {
		return nil, fmt.Errorf("the host's image %q (%dx%d %v): %w", h.Name, h.Size.X, h.Size.Y, h.Format, err)
	}
	return img, nil
}

// Attach starts recording into a host's command buffer, which must have been
// begun and be outside any render pass. The zero Commands may be attached.
func (c *Commands) Attach(d *Device, commandBuffer uintptr) {
	c.dev, c.handle, c.err = d, vk.CommandBuffer(commandBuffer), nil
	if commandBuffer == 0 {
		c.err = errors.New("the command buffer is null")
	}
}
