package device

import (
	"errors"
	"fmt"
	"image"
	"log/slog"

	"github.com/vkfx/vkfx/internal/vk"
)

// A Host is another program's Vulkan device, as raw handles. Its instance must
// ask for Vulkan 1.1 or later. No feature or extension need be enabled.
type Host struct {
	Instance, PhysicalDevice, Device uintptr
	// QueueFamily is that of the queue that the recordings go to. It must do compute.
	QueueFamily uint32
	// GetInstanceProcAddr is the address of the host's vkGetInstanceProcAddr.
	// Zero means that of the system's loader.
	GetInstanceProcAddr uintptr

	CacheDir string       // as in [Options]
	Logger   *slog.Logger // as in [Options]
}

var errImported = errors.New("vkfx never submits to an imported device: record into the host's command buffer")

// Import borrows a host's device, which must outlive the result. vkfx never
// submits to it, waits on it or destroys it.
func Import(h Host) (*Device, error) {
	if h.Instance == 0 || h.PhysicalDevice == 0 || h.Device == 0 {
		return nil, fmt.Errorf("%w: the host's instance, physical device and device are all needed", ErrNoDevice)
	}
	api, err := loadAPI(h.GetInstanceProcAddr)
	if err != nil {
		return nil, err
	}
	d := newDevice(api, h.Logger)
	d.imported, d.instance, d.handle = true, vk.Instance(h.Instance), vk.Device(h.Device)
	api.UseInstance(d.instance)
	if api.GetDeviceProcAddr(d.handle, vk.CString("vkGetDeviceQueue2")) == 0 {
		return nil, fmt.Errorf("%w: the host's instance must ask for Vulkan 1.1 or later", ErrUnsupported)
	}
	if d.physical, err = describe(api, vk.PhysicalDevice(h.PhysicalDevice)); err != nil {
		return nil, err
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

// A HostImage is a host's optimally tiled 2D image with one sample, as it was
// created. vkfx uses its first level and layer.
type HostImage struct {
	Name   string // for errors
	Handle uint64
	Format Format
	Size   image.Point
	Usage  ImageUsage
}

// Wrap makes a host's image usable. Wrap it once, and close the result when the
// recordings that use it have finished, before destroying the image.
func (d *Device) Wrap(h HostImage) (*Image, error) {
	img := &Image{name: h.Name, format: h.Format, size: h.Size, handle: vk.Image(h.Handle), wrapped: true}
	build := func() error {
		switch {
		case h.Handle == 0 || min(h.Size.X, h.Size.Y) < 1:
			return errors.New("it needs a handle and a size")
		case h.Format.Size() == 0:
			return fmt.Errorf("the format is %w", ErrUnsupported)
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
	if c.dev, c.handle, c.err = d, vk.CommandBuffer(commandBuffer), nil; commandBuffer == 0 {
		c.err = errors.New("the command buffer is null")
	}
}
