//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	"errors"
	"fmt"
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
)

const framesInFlight = 2

// A renderer takes frames from the scene, through post-processing, to the window.
type renderer struct {
	owner
	gpu    *gpu
	raster rasterizer
	post   postFX
	slots  [framesInFlight]slot

	chain       *swapchain
	window      image.Point // the size that chain was made for; zero when it must be made again
	screenUsage C.VkImageUsageFlags
	submitted   int // frames
	last        scene
}

// A slot holds the objects of one frame in flight.
type slot struct {
	commands C.VkCommandBuffer
	acquired C.VkSemaphore
	finished C.VkFence
}

// open must be followed by close, even if it fails.
func (r *renderer) open(window *glfw.Window, o *options) error {
	r.gpu, r.chain = &gpu{}, &swapchain{}
	if o.screenshot != "" {
		r.screenUsage = C.VK_IMAGE_USAGE_TRANSFER_SRC_BIT
	}
	if err := r.gpu.open(&r.owner, window, o.validate); err != nil {
		return err
	}
	if err := r.raster.open(&r.owner, r.gpu); err != nil {
		return err
	}
	if err := r.openSlots(); err != nil {
		return err
	}
	r.onClose(r.post.close)
	r.onClose(r.chain.close)
	r.onClose(func() { C.vkDeviceWaitIdle(r.gpu.device) })
	return r.post.open(r.gpu, &o.effects)
}

func (r *renderer) openSlots() (err error) {
	dev := r.gpu.device
	var pool C.VkCommandPool
	info := C.VkCommandPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		flags: C.VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queueFamilyIndex: r.gpu.family,
	}
	result := C.vkCreateCommandPool(dev, &info, nil, &pool)
	if err := r.own("making a command pool", result, func() { C.vkDestroyCommandPool(dev, pool, nil) }); err != nil {
		return err
	}
	one := C.VkCommandBufferAllocateInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, commandPool: pool, commandBufferCount: 1,
	}
	signalled := C.VkFenceCreateInfo{sType: C.VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, flags: C.VK_FENCE_CREATE_SIGNALED_BIT}
	for i := range r.slots {
		var s slot
		if err := check("making a command buffer", C.vkAllocateCommandBuffers(dev, &one, &s.commands)); err != nil {
			return err
		}
		result := C.vkCreateFence(dev, &signalled, nil, &s.finished)
		if err := r.own("making a fence", result, func() { C.vkDestroyFence(dev, s.finished, nil) }); err != nil {
			return err
		}
		if s.acquired, err = r.gpu.newSemaphore(&r.owner); err != nil {
			return err
		}
		r.slots[i] = s
	}
	return nil
}

// resize idles the device for the sake of the images that it destroys. The
// post-processing needs no notice: it follows the size of what it is given.
func (r *renderer) resize(window image.Point) error {
	if err := check("waiting for the device", C.vkDeviceWaitIdle(r.gpu.device)); err != nil {
		return err
	}
	r.chain.close()
	r.window = image.Point{}
	if err := r.chain.open(r.gpu, &r.post, r.raster.pass, window, r.screenUsage); err != nil {
		return err
	}
	r.window = window
	fmt.Printf("swapchain %dx%d\n", r.chain.size.X, r.chain.size.Y)
	return nil
}

// draw shows the scene at a time, and writes it to the file if one is named.
// After errOutOfDate, nothing was drawn and it may be called again.
func (r *renderer) draw(window image.Point, seconds float64, file string) error {
	if window != r.window {
		if err := r.resize(window); err != nil {
			return err
		}
	}
	at := r.submitted % framesInFlight
	s := r.slots[at]
	// vkfx requires a slot's last frame to have finished before the slot is recorded again.
	if err := r.await(s); err != nil {
		return err
	}
	var index C.uint32_t
	result := C.vkAcquireNextImageKHR(r.gpu.device, r.chain.handle, forever, s.acquired, nil, &index)
	if err := r.checkWindow("acquiring an image", result); err != nil {
		return err
	}
	out := &r.chain.screens[index]
	var shot screenshot
	defer shot.close()
	if file != "" {
		if err := shot.open(r.gpu, out.target); err != nil {
			return err
		}
	}

	begin := C.VkCommandBufferBeginInfo{
		sType: C.VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, flags: C.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	}
	if err := check("beginning a frame", C.vkBeginCommandBuffer(s.commands, &begin)); err != nil {
		return err
	}
	world, projection := sceneAt(seconds, r.chain.size)
	size := r.post.effects.renderSize(r.chain.size, seconds)
	world.follow(&r.last, r.post.begin(seconds, size, r.chain.size), size)
	r.raster.record(s.commands, at, r.chain, size, &world)
	if err := r.post.record(s.commands, at, out.post, r.chain.drawn, view{size, projection}); err != nil {
		return err
	}
	if file != "" {
		shot.record(s.commands)
	}
	if err := r.submit(s, out.drawn); err != nil {
		return errors.Join(err, r.post.discard(at))
	}
	r.submitted, r.last = r.submitted+1, world

	err := r.present(index, out.drawn)
	if file == "" {
		return err
	}
	if err := errors.Join(err, r.await(s)); err != nil {
		return err
	}
	return shot.save(file)
}

func (r *renderer) await(s slot) error {
	return check("waiting for a frame", C.vkWaitForFences(r.gpu.device, 1, &s.finished, C.VK_TRUE, forever))
}

// checkWindow is check for a call that may ask for a new swapchain.
func (r *renderer) checkWindow(doing string, result C.VkResult) error {
	if result == C.VK_ERROR_OUT_OF_DATE_KHR || result == C.VK_SUBOPTIMAL_KHR {
		r.window = image.Point{}
	}
	return check(doing, result)
}

func (r *renderer) submit(s slot, drawn C.VkSemaphore) error {
	if err := check("ending a frame", C.vkEndCommandBuffer(s.commands)); err != nil {
		return err
	}
	fence := s.finished
	if err := check("resetting a fence", C.vkResetFences(r.gpu.device, 1, &fence)); err != nil {
		return err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	info := C.VkSubmitInfo{
		sType:              C.VK_STRUCTURE_TYPE_SUBMIT_INFO,
		waitSemaphoreCount: 1, pWaitSemaphores: pinned(&pins, s.acquired),
		// Only post-processing touches the screen, so the scene need not wait for it.
		pWaitDstStageMask: pinned[C.VkPipelineStageFlags](&pins,
			C.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT|C.VK_PIPELINE_STAGE_TRANSFER_BIT),
		commandBufferCount: 1, pCommandBuffers: pinned(&pins, s.commands),
		signalSemaphoreCount: 1, pSignalSemaphores: pinned(&pins, drawn),
	}
	return check("submitting a frame", C.vkQueueSubmit(r.gpu.queue, 1, &info, fence))
}

func (r *renderer) present(index C.uint32_t, drawn C.VkSemaphore) error {
	var pins runtime.Pinner
	defer pins.Unpin()
	info := C.VkPresentInfoKHR{
		sType: C.VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, waitSemaphoreCount: 1, pWaitSemaphores: pinned(&pins, drawn),
		swapchainCount: 1, pSwapchains: pinned(&pins, r.chain.handle), pImageIndices: pinned(&pins, index),
	}
	// A frame that could not be presented was still submitted, so it counts and is not discarded.
	if err := r.checkWindow("presenting", C.vkQueuePresentKHR(r.gpu.queue, &info)); !errors.Is(err, errOutOfDate) {
		return err
	}
	return nil
}
