//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	"errors"
	"image"
	"unsafe"
)

// A target is an image that a frame is drawn into.
type target struct {
	name   string
	format C.VkFormat
	size   image.Point
	usage  C.VkImageUsageFlags
	image  C.VkImage
}

func (t *target) extent() C.VkExtent3D {
	return C.VkExtent3D{width: C.uint32_t(t.size.X), height: C.uint32_t(t.size.Y), depth: 1}
}

func wholeImage(aspect C.VkImageAspectFlags) C.VkImageSubresourceRange {
	return C.VkImageSubresourceRange{aspectMask: aspect, levelCount: 1, layerCount: 1}
}

func (g *gpu) allocate(o *owner, needs C.VkMemoryRequirements, flags C.VkMemoryPropertyFlags) (C.VkDeviceMemory, error) {
	var kinds C.VkPhysicalDeviceMemoryProperties
	C.vkGetPhysicalDeviceMemoryProperties(g.physical, &kinds)
	for i := range kinds.memoryTypeCount {
		if needs.memoryTypeBits&(1<<i) != 0 && kinds.memoryTypes[i].propertyFlags&flags == flags {
			var memory C.VkDeviceMemory
			info := C.VkMemoryAllocateInfo{sType: C.VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, allocationSize: needs.size, memoryTypeIndex: i}
			result := C.vkAllocateMemory(g.device, &info, nil, &memory)
			err := o.own("allocating memory", result, func() { C.vkFreeMemory(g.device, memory, nil) })
			return memory, err
		}
	}
	return nil, errors.New("the device has no suitable memory")
}

// newAttachment makes t's image, and returns a view of it.
func (g *gpu) newAttachment(o *owner, t *target, aspect C.VkImageAspectFlags) (C.VkImageView, error) {
	var img C.VkImage
	info := C.VkImageCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, imageType: C.VK_IMAGE_TYPE_2D, format: t.format, extent: t.extent(),
		mipLevels: 1, arrayLayers: 1, samples: C.VK_SAMPLE_COUNT_1_BIT, tiling: C.VK_IMAGE_TILING_OPTIMAL, usage: t.usage,
	}
	result := C.vkCreateImage(g.device, &info, nil, &img)
	if err := o.own("making an image", result, func() { C.vkDestroyImage(g.device, img, nil) }); err != nil {
		return nil, err
	}
	t.image = img
	var needs C.VkMemoryRequirements
	C.vkGetImageMemoryRequirements(g.device, img, &needs)
	memory, err := g.allocate(o, needs, C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
	if err != nil {
		return nil, err
	}
	if err := check("binding an image", C.vkBindImageMemory(g.device, img, memory, 0)); err != nil {
		return nil, err
	}
	var view C.VkImageView
	viewInfo := C.VkImageViewCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, image: img,
		viewType: C.VK_IMAGE_VIEW_TYPE_2D, format: t.format, subresourceRange: wholeImage(aspect),
	}
	result = C.vkCreateImageView(g.device, &viewInfo, nil, &view)
	err = o.own("making a view", result, func() { C.vkDestroyImageView(g.device, view, nil) })
	return view, err
}

// A mappedBuffer's data is coherent with the device, and lasts until its owner closes.
type mappedBuffer struct {
	handle C.VkBuffer
	data   unsafe.Pointer
}

func (g *gpu) newBuffer(o *owner, size int, usage C.VkBufferUsageFlags) (mappedBuffer, error) {
	var buffer C.VkBuffer
	info := C.VkBufferCreateInfo{sType: C.VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, size: C.VkDeviceSize(size), usage: usage}
	result := C.vkCreateBuffer(g.device, &info, nil, &buffer)
	if err := o.own("making a buffer", result, func() { C.vkDestroyBuffer(g.device, buffer, nil) }); err != nil {
		return mappedBuffer{}, err
	}
	var needs C.VkMemoryRequirements
	C.vkGetBufferMemoryRequirements(g.device, buffer, &needs)
	memory, err := g.allocate(o, needs, C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT|C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
	if err != nil {
		return mappedBuffer{}, err
	}
	if err := check("binding a buffer", C.vkBindBufferMemory(g.device, buffer, memory, 0)); err != nil {
		return mappedBuffer{}, err
	}
	var data unsafe.Pointer
	err = check("mapping a buffer", C.vkMapMemory(g.device, memory, 0, info.size, 0, &data))
	return mappedBuffer{buffer, data}, err
}

func (g *gpu) newSemaphore(o *owner) (C.VkSemaphore, error) {
	var s C.VkSemaphore
	info := C.VkSemaphoreCreateInfo{sType: C.VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}
	result := C.vkCreateSemaphore(g.device, &info, nil, &s)
	err := o.own("making a semaphore", result, func() { C.vkDestroySemaphore(g.device, s, nil) })
	return s, err
}
