package host

import (
	"errors"
	"image"
	"math"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/vk"
)

type swapchain struct {
	handle vk.SwapchainKHR
	asked  image.Point // the window's size when it was made
	stale  bool
	images []*device.Image
	// drawn has a semaphore for each image, since only acquiring an image again
	// shows that its last presentation has done waiting.
	drawn []vk.Semaphore
}

// formats are best first: the pictures are already sRGB-encoded.
var formats = []device.Format{device.RGBA8, device.BGRA8, device.RGBA8SRGB, device.BGRA8SRGB}

func (h *Host) chooseFormat() (device.Format, error) {
	offered, err := vk.Enumerate(func(n *uint32, f *vk.SurfaceFormatKHR) error {
		return h.api.GetPhysicalDeviceSurfaceFormatsKHR(h.adapter, h.surface, n, f)
	})
	if err != nil {
		return 0, err
	}
	for _, f := range formats {
		if slices.Contains(offered, vk.SurfaceFormatKHR{Format: vk.Format(f), ColorSpace: vk.ColorSpaceSrgbNonlinearKHR}) {
			return f, nil
		}
	}
	return 0, errors.New("the display has no format of 8 bits a channel")
}

// rebuild replaces the swapchain. It leaves it stale if the surface has no area.
func (h *Host) rebuild(size image.Point) error {
	h.chain.stale = true
	if err := h.Wait(); err != nil {
		return err
	}
	format, err := h.chooseFormat()
	if err != nil {
		return err
	}
	var can vk.SurfaceCapabilitiesKHR
	if err := h.api.GetPhysicalDeviceSurfaceCapabilitiesKHR(h.adapter, h.surface, &can); err != nil {
		return err
	}
	extent := can.CurrentExtent
	if extent.Width == math.MaxUint32 { // the swapchain decides
		extent.Width = min(max(uint32(size.X), can.MinImageExtent.Width), can.MaxImageExtent.Width)
		extent.Height = min(max(uint32(size.Y), can.MinImageExtent.Height), can.MaxImageExtent.Height)
	}
	if extent.Width == 0 || extent.Height == 0 {
		return nil
	}
	count := can.MinImageCount + 1
	if can.MaxImageCount > 0 {
		count = min(count, can.MaxImageCount)
	}
	usage := can.SupportedUsageFlags & (vk.ImageUsageColorAttachmentBit | vk.ImageUsageTransferDstBit | vk.ImageUsageTransferSrcBit)
	old := h.chain
	defer h.destroySwapchain(old)
	h.chain = swapchain{asked: size}
	err = h.api.CreateSwapchainKHR(h.handle, &vk.SwapchainCreateInfoKHR{
		SType: vk.StructureTypeSwapchainCreateInfoKHR, Surface: h.surface, MinImageCount: count,
		ImageFormat: vk.Format(format), ImageColorSpace: vk.ColorSpaceSrgbNonlinearKHR, ImageExtent: extent, ImageArrayLayers: 1,
		ImageUsage: usage, PreTransform: can.CurrentTransform, PresentMode: vk.PresentModeFifoKHR, OldSwapchain: old.handle,
		CompositeAlpha: can.SupportedCompositeAlpha & -can.SupportedCompositeAlpha, // the lowest bit: opaque, if offered
	}, &h.chain.handle)
	if err != nil {
		return err
	}
	return h.wrapImages(device.HostImage{
		Name: "window", Format: format, Size: image.Pt(int(extent.Width), int(extent.Height)), Usage: device.ImageUsage(usage),
	})
}

func (h *Host) wrapImages(like device.HostImage) error {
	handles, err := vk.Enumerate(func(n *uint32, img *vk.Image) error {
		return h.api.GetSwapchainImagesKHR(h.handle, h.chain.handle, n, img)
	})
	if err != nil {
		return err
	}
	for _, handle := range handles {
		like.Handle = uint64(handle)
		img, err := h.Device.Wrap(like)
		if err != nil {
			return err
		}
		var drawn vk.Semaphore
		err = h.createSemaphore(&drawn)
		h.chain.images, h.chain.drawn = append(h.chain.images, img), append(h.chain.drawn, drawn)
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) destroySwapchain(c swapchain) {
	for i, img := range c.images {
		img.Close()
		h.api.DestroySemaphore(h.handle, c.drawn[i])
	}
	h.api.DestroySwapchainKHR(h.handle, c.handle)
}
