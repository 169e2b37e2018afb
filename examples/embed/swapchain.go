//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	"errors"
	"image"
	"runtime"
	"slices"
)

// A swapchain holds everything that has the window's size.
type swapchain struct {
	owner
	handle      C.VkSwapchainKHR
	size        image.Point
	screens     []screen
	drawn       attachments // every frame in flight draws into these, in turn
	framebuffer C.VkFramebuffer
}

type attachments struct{ color, motion, depth postImage }

// A screen is one of a swapchain's images.
type screen struct {
	target
	post postImage
	// No fence tells when a present is done with its semaphore. Getting the same
	// image again does, so the semaphore belongs to the image.
	drawn C.VkSemaphore
}

// open takes the usage that the screens need beyond being copied to.
func (s *swapchain) open(g *gpu, post *postFX, pass C.VkRenderPass, window image.Point, usage C.VkImageUsageFlags) error {
	info, err := g.swapchainInfo(window, usage|C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT|C.VK_IMAGE_USAGE_TRANSFER_DST_BIT)
	if err != nil {
		return err
	}
	var handle C.VkSwapchainKHR
	result := C.vkCreateSwapchainKHR(g.device, &info, nil, &handle)
	if err := s.own("making a swapchain", result, func() { C.vkDestroySwapchainKHR(g.device, handle, nil) }); err != nil {
		return err
	}
	s.handle, s.size, s.screens = handle, image.Pt(int(info.imageExtent.width), int(info.imageExtent.height)), nil
	images, err := enumerate("listing the swapchain's images", func(n *C.uint32_t, p *C.VkImage) C.VkResult {
		return C.vkGetSwapchainImagesKHR(g.device, handle, n, p)
	})
	if err != nil {
		return err
	}
	for _, img := range images {
		next := screen{target: target{"swapchain", info.imageFormat, s.size, info.imageUsage, img}}
		if next.post, err = s.wrap(post, &next.target); err != nil {
			return err
		}
		if next.drawn, err = g.newSemaphore(&s.owner); err != nil {
			return err
		}
		s.screens = append(s.screens, next)
	}
	return s.openFramebuffer(g, post, pass)
}

func (s *swapchain) wrap(post *postFX, t *target) (postImage, error) {
	img, err := post.wrap(t)
	if err == nil {
		s.onClose(img.Close)
	}
	return img, err
}

func (s *swapchain) openFramebuffer(g *gpu, post *postFX, pass C.VkRenderPass) error {
	var views []C.VkImageView
	attach := func(into *postImage, name string, format C.VkFormat, usage C.VkImageUsageFlags, aspect C.VkImageAspectFlags) error {
		t := target{name: name, format: format, size: s.size, usage: usage | C.VK_IMAGE_USAGE_SAMPLED_BIT}
		view, err := g.newAttachment(&s.owner, &t, aspect)
		views = append(views, view)
		if err == nil {
			*into, err = s.wrap(post, &t)
		}
		return err
	}
	if err := errors.Join(
		attach(&s.drawn.color, "scene", colorFormat, C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, C.VK_IMAGE_ASPECT_COLOR_BIT),
		attach(&s.drawn.motion, "motion", motionFormat, C.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, C.VK_IMAGE_ASPECT_COLOR_BIT),
		attach(&s.drawn.depth, "depth", g.depthFormat(), C.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, C.VK_IMAGE_ASPECT_DEPTH_BIT),
	); err != nil {
		return err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	info := C.VkFramebufferCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, renderPass: pass, attachmentCount: 3, pAttachments: pinned(&pins, views...),
		width: C.uint32_t(s.size.X), height: C.uint32_t(s.size.Y), layers: 1,
	}
	result := C.vkCreateFramebuffer(g.device, &info, nil, &s.framebuffer)
	return s.own("making a framebuffer", result, func() { C.vkDestroyFramebuffer(g.device, s.framebuffer, nil) })
}

func (g *gpu) swapchainInfo(window image.Point, usage C.VkImageUsageFlags) (info C.VkSwapchainCreateInfoKHR, err error) {
	var can C.VkSurfaceCapabilitiesKHR
	err = check("asking about the surface", C.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(g.physical, g.surface, &can))
	if err != nil {
		return info, err
	}
	formats, err := enumerate("listing the surface's formats", func(n *C.uint32_t, p *C.VkSurfaceFormatKHR) C.VkResult {
		return C.vkGetPhysicalDeviceSurfaceFormatsKHR(g.physical, g.surface, n, p)
	})
	if err != nil {
		return info, err
	}
	formats = slices.DeleteFunc(formats, func(f C.VkSurfaceFormatKHR) bool {
		redFirst := f.format == C.VK_FORMAT_R8G8B8A8_SRGB || f.format == C.VK_FORMAT_R8G8B8A8_UNORM
		return f.colorSpace != C.VK_COLOR_SPACE_SRGB_NONLINEAR_KHR || !redFirst && !blueFirst(f.format)
	})
	// Storing straight into the swapchain's images saves a copy of each frame.
	at := slices.IndexFunc(formats, g.canStore)
	if at >= 0 && can.supportedUsageFlags&C.VK_IMAGE_USAGE_STORAGE_BIT != 0 {
		usage |= C.VK_IMAGE_USAGE_STORAGE_BIT
	} else {
		at = 0
	}
	if len(formats) == 0 || can.supportedUsageFlags&usage != usage {
		return info, errors.New("the window offers no 8-bit sRGB images that can be copied")
	}
	extent := C.VkExtent2D{
		width:  min(max(C.uint32_t(window.X), can.minImageExtent.width), can.maxImageExtent.width),
		height: min(max(C.uint32_t(window.Y), can.minImageExtent.height), can.maxImageExtent.height),
	}
	if extent.width == 0 || extent.height == 0 {
		return info, errOutOfDate // it was minimised since it was measured
	}
	count := can.minImageCount + 1
	if can.maxImageCount != 0 {
		count = min(count, can.maxImageCount)
	}
	return C.VkSwapchainCreateInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR, surface: g.surface, minImageCount: count,
		imageFormat: formats[at].format, imageColorSpace: formats[at].colorSpace,
		imageExtent: extent, imageArrayLayers: 1, imageUsage: usage,
		preTransform: can.currentTransform, presentMode: C.VK_PRESENT_MODE_FIFO_KHR,
		// The lowest bit is opaque, where that is offered.
		compositeAlpha: C.VkCompositeAlphaFlagBitsKHR(can.supportedCompositeAlpha & -can.supportedCompositeAlpha),
	}, nil
}

func (g *gpu) canStore(f C.VkSurfaceFormatKHR) bool {
	var properties C.VkFormatProperties
	C.vkGetPhysicalDeviceFormatProperties(g.physical, f.format, &properties)
	writable := f.format == C.VK_FORMAT_R8G8B8A8_UNORM || f.format == C.VK_FORMAT_B8G8R8A8_UNORM && g.storesWithoutFormat
	return writable && properties.optimalTilingFeatures&C.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT != 0
}

func blueFirst(f C.VkFormat) bool {
	return f == C.VK_FORMAT_B8G8R8A8_SRGB || f == C.VK_FORMAT_B8G8R8A8_UNORM
}
