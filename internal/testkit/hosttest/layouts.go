package hosttest

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/internal/vk"
)

// This file stands between vkfx and the host's device, as a layer does, to see the barriers that it records.

// A callback is never freed, so there is one of each, and one host is watched at a time.
var (
	watched    *Host
	getWatched = sync.OnceValue(func() uintptr {
		barrier := purego.NewCallback(noteBarrier)
		return purego.NewCallback(func(d vk.Device, name *byte) uintptr {
			if vk.GoString(name) == "vkCmdPipelineBarrier" {
				return barrier
			}
			return watched.api.GetDeviceProcAddr(d, name)
		})
	})
)

// WatchLayouts imports the device anew, so that [Image.Layouts] works. Call it before making any image.
func (h *Host) WatchLayouts() {
	watched, h.Handles.GetDeviceProcAddr = h, getWatched()
	h.Reimport()
}

// Layouts returns the new layout of each barrier that vkfx has recorded for the image.
func (img *Image) Layouts() []vk.ImageLayout { return img.layouts }

// noteBarrier takes every number as a whole word, which is how they are passed on x86-64, and on ARM64 but for Apple's.
func noteBarrier(cmd vk.CommandBuffer, from, to, flags, memoryCount uintptr, memory *vk.MemoryBarrier,
	bufferCount uintptr, buffers *vk.BufferMemoryBarrier, imageCount uintptr, images *vk.ImageMemoryBarrier,
) {
	for _, barrier := range unsafe.Slice(images, uint32(imageCount)) {
		for _, img := range watched.images {
			if img.handle == barrier.Image {
				img.layouts = append(img.layouts, barrier.NewLayout)
			}
		}
	}
	watched.api.CmdPipelineBarrier(cmd, vk.PipelineStageFlags(from), vk.PipelineStageFlags(to), vk.DependencyFlags(flags),
		uint32(memoryCount), memory, uint32(bufferCount), buffers, uint32(imageCount), images)
}
