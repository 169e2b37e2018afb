//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	"image"
	"runtime"
	"unsafe"
)

// colorFormat holds linear light past 1, and the skin mask in alpha.
const colorFormat = C.VK_FORMAT_R16G16B16A16_SFLOAT

const motionFormat = C.VK_FORMAT_R16G16_SFLOAT

// sceneStride is the bytes between the slots' scenes. No device aligns uniforms to more than 256.
const sceneStride = (int(unsafe.Sizeof(scene{})) + 255) &^ 255

// These are the vertices that shaders/scene.vert makes for a shape and for the floor.
const shapeVertices, floorVertices = 6 * 32 * 17, 6

// A rasterizer draws the scene into a swapchain's colour, motion and depth images.
type rasterizer struct {
	pass     C.VkRenderPass
	layout   C.VkPipelineLayout
	pipeline C.VkPipeline
	set      C.VkDescriptorSet
	scenes   mappedBuffer // one for each slot
}

// depthFormat falls back on the one that every device can draw to and sample.
func (g *gpu) depthFormat() C.VkFormat {
	const needed = C.VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT | C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
	var can C.VkFormatProperties
	C.vkGetPhysicalDeviceFormatProperties(g.physical, C.VK_FORMAT_D32_SFLOAT, &can)
	if can.optimalTilingFeatures&needed == needed {
		return C.VK_FORMAT_D32_SFLOAT
	}
	return C.VK_FORMAT_D16_UNORM
}

func (r *rasterizer) open(o *owner, g *gpu) (err error) {
	if r.scenes, err = g.newBuffer(o, framesInFlight*sceneStride, C.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT); err != nil {
		return err
	}
	if r.pass, err = g.newRenderPass(o); err != nil {
		return err
	}
	setLayout, layout, err := g.newLayouts(o)
	if err != nil {
		return err
	}
	if r.set, err = g.newSet(o, setLayout, r.scenes.handle); err != nil {
		return err
	}
	r.layout = layout
	r.pipeline, err = g.newPipeline(o, r.pass, layout)
	return err
}

func (g *gpu) newRenderPass(o *owner) (pass C.VkRenderPass, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	const (
		colorLayout = C.VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
		depthLayout = C.VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL

		stages = C.VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
			C.VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | C.VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT
		writes = C.VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | C.VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT
	)
	attachment := func(format C.VkFormat, layout C.VkImageLayout) C.VkAttachmentDescription {
		return C.VkAttachmentDescription{
			format: format, samples: C.VK_SAMPLE_COUNT_1_BIT,
			loadOp: C.VK_ATTACHMENT_LOAD_OP_CLEAR, storeOp: C.VK_ATTACHMENT_STORE_OP_STORE,
			stencilLoadOp: C.VK_ATTACHMENT_LOAD_OP_DONT_CARE, stencilStoreOp: C.VK_ATTACHMENT_STORE_OP_DONT_CARE, finalLayout: layout,
		}
	}
	info := C.VkRenderPassCreateInfo{
		sType:           C.VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
		attachmentCount: 3,
		pAttachments: pinned(&pins,
			attachment(colorFormat, colorLayout), attachment(motionFormat, colorLayout), attachment(g.depthFormat(), depthLayout)),
		subpassCount: 1, pSubpasses: pinned(&pins, C.VkSubpassDescription{
			colorAttachmentCount: 2,
			pColorAttachments: pinned(&pins,
				C.VkAttachmentReference{attachment: 0, layout: colorLayout}, C.VkAttachmentReference{attachment: 1, layout: colorLayout}),
			pDepthStencilAttachment: pinned(&pins, C.VkAttachmentReference{attachment: 2, layout: depthLayout}),
		}),
		// Post-processing returns the images to their attachment state, so this dependency orders the
		// clear after the last frame's reads without naming the compute stage.
		dependencyCount: 1, pDependencies: pinned(&pins, C.VkSubpassDependency{
			srcSubpass: C.VK_SUBPASS_EXTERNAL, srcStageMask: stages, dstStageMask: stages,
			srcAccessMask: writes, dstAccessMask: writes | C.VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
		}),
	}
	result := C.vkCreateRenderPass(g.device, &info, nil, &pass)
	err = o.own("making a render pass", result, func() { C.vkDestroyRenderPass(g.device, pass, nil) })
	return pass, err
}

func (r *rasterizer) record(commands C.VkCommandBuffer, slot int, chain *swapchain, size image.Point, world *scene) {
	offset := C.uint32_t(slot * sceneStride)
	*(*scene)(unsafe.Add(r.scenes.data, offset)) = *world

	var pins runtime.Pinner
	defer pins.Unpin()
	area := C.VkRect2D{extent: C.VkExtent2D{width: C.uint32_t(size.X), height: C.uint32_t(size.Y)}}
	begin := C.VkRenderPassBeginInfo{
		sType: C.VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, renderPass: r.pass, framebuffer: chain.framebuffer, renderArea: area,
		// A VkClearValue is a union of four floats' size, and depth is its first.
		clearValueCount: 3, pClearValues: (*C.VkClearValue)(unsafe.Pointer(pinned(&pins, world.haze, [4]float32{}, [4]float32{1}))),
	}
	viewport := C.VkViewport{width: C.float(size.X), height: C.float(size.Y), maxDepth: 1}
	set := r.set
	C.vkCmdBeginRenderPass(commands, &begin, C.VK_SUBPASS_CONTENTS_INLINE)
	C.vkCmdBindPipeline(commands, C.VK_PIPELINE_BIND_POINT_GRAPHICS, r.pipeline)
	C.vkCmdBindDescriptorSets(commands, C.VK_PIPELINE_BIND_POINT_GRAPHICS, r.layout, 0, 1, &set, 1, &offset)
	C.vkCmdSetViewport(commands, 0, 1, &viewport)
	C.vkCmdSetScissor(commands, 0, 1, &area)
	C.vkCmdDraw(commands, shapeVertices, shapeCount, 0, 0)
	C.vkCmdDraw(commands, floorVertices, 1, 0, shapeCount)
	C.vkCmdEndRenderPass(commands)
}
