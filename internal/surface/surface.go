// Package surface describes video frames that lie in another library's Vulkan images, such as a hardware decoder's,
// and the device that they are on. It joins the codecs to the runtime, and neither imports the other.
package surface

import (
	"image"

	"github.com/vkfx/vkfx/internal/vk"
)

// A Surface is one such frame. Its owner may use the images from other threads and on other queues, as a decoder
// does with a reference frame.
type Surface interface {
	// Use calls submit while no one else can submit work on the images. That work must wait for each image's
	// semaphore to reach its value, signal the value after it, and leave the images in a layout.
	// If submit fails, it must have submitted nothing.
	Use(layout vk.ImageLayout, submit func(Images) error) error

	// Release gives the surface back. Work that has been submitted may still be running.
	Release()
}

// Images are one multi-planar image, or one image for each plane.
type Images struct {
	Count  int
	Each   [3]Image
	Size   image.Point // of the first
	Corner image.Point // of the picture, in pixels
}

// An Image is one of a surface's, as its last user left it.
type Image struct {
	Handle    vk.Image
	Layout    vk.ImageLayout
	Semaphore vk.Semaphore // a timeline
	Value     uint64
}

// A Queue is the first of a family on another library's device, which both submit to.
type Queue struct {
	Family uint32
	Flags  uint32 // the VkDeviceQueueCreateFlags that it was made with

	// Use calls submit while no one else can submit to the queue.
	Use func(submit func() error) error
}
