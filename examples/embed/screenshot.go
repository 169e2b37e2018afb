//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"unsafe"
)

// A screenshot reads a swapchain image back, as it is about to be presented.
type screenshot struct {
	owner
	of     target
	buffer mappedBuffer
}

func (s *screenshot) open(g *gpu, of target) (err error) {
	s.of = of
	s.buffer, err = g.newBuffer(&s.owner, 4*of.size.X*of.size.Y, C.VK_BUFFER_USAGE_TRANSFER_DST_BIT)
	return err
}

func (s *screenshot) record(commands C.VkCommandBuffer) {
	const transfer, all = C.VK_PIPELINE_STAGE_TRANSFER_BIT, C.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
	const presenting, copying = C.VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, C.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
	barrier := C.VkImageMemoryBarrier{
		sType: C.VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, image: s.of.image, subresourceRange: wholeImage(C.VK_IMAGE_ASPECT_COLOR_BIT),
		srcAccessMask: C.VK_ACCESS_MEMORY_WRITE_BIT,
		dstAccessMask: C.VK_ACCESS_TRANSFER_READ_BIT, oldLayout: presenting, newLayout: copying,
		srcQueueFamilyIndex: C.VK_QUEUE_FAMILY_IGNORED, dstQueueFamilyIndex: C.VK_QUEUE_FAMILY_IGNORED,
	}
	C.vkCmdPipelineBarrier(commands, all, transfer, 0, 0, nil, 0, nil, 1, &barrier)
	region := C.VkBufferImageCopy{
		imageSubresource: C.VkImageSubresourceLayers{aspectMask: C.VK_IMAGE_ASPECT_COLOR_BIT, layerCount: 1},
		imageExtent:      s.of.extent(),
	}
	C.vkCmdCopyImageToBuffer(commands, s.of.image, copying, s.buffer.handle, 1, &region)

	barrier.srcAccessMask, barrier.dstAccessMask, barrier.oldLayout, barrier.newLayout = 0, 0, copying, presenting
	toHost := C.VkMemoryBarrier{
		sType:         C.VK_STRUCTURE_TYPE_MEMORY_BARRIER,
		srcAccessMask: C.VK_ACCESS_TRANSFER_WRITE_BIT, dstAccessMask: C.VK_ACCESS_HOST_READ_BIT,
	}
	C.vkCmdPipelineBarrier(commands, transfer, C.VK_PIPELINE_STAGE_HOST_BIT|all, 0, 1, &toHost, 0, nil, 1, &barrier)
}

// save needs the recording to have finished.
func (s *screenshot) save(file string) error {
	img := image.NewNRGBA(image.Rectangle{Max: s.of.size})
	copy(img.Pix, unsafe.Slice((*byte)(s.buffer.data), len(img.Pix)))
	for p := img.Pix; len(p) > 0; p = p[4:] {
		if blueFirst(s.of.format) {
			p[0], p[2] = p[2], p[0]
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		return err
	}
	return os.WriteFile(file, encoded.Bytes(), 0o666)
}
