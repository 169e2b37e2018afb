package gpu

import (
	"slices"

	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// Queue says which of a device's queues a batch goes to.
type Queue uint8

// The queues. Those for copies run beside the first, on a device with [Device.OverlapsCopies],
// and are the first on any other. They take copies of buffers and of whole shared images,
// and barriers between [Transfer] and [CPU]. Work on one queue is ordered after work on
// another by waiting for that before submitting it.
const (
	ComputeQueue Queue = iota
	UploadQueue
	DownloadQueue
)

// transferFamily returns the family that is a copy engine and no more, or -1.
func (a *Adapter) transferFamily() int {
	return slices.IndexFunc(a.families, func(f vk.QueueFamilyProperties) bool {
		const protected = 1 << 4 // VK_QUEUE_PROTECTED_BIT
		return f.QueueFlags&^(vk.QueueSparseBindingBit|protected) == vk.QueueTransferBit
	})
}

// queueRequests are for one compute queue, and a transfer queue for each way if there are two.
func (a *Adapter) queueRequests() []vk.DeviceQueueCreateInfo {
	priorities := []float32{1, 1}
	request := func(family, count uint32) vk.DeviceQueueCreateInfo {
		return vk.DeviceQueueCreateInfo{
			SType:            vk.StructureTypeDeviceQueueCreateInfo,
			QueueFamilyIndex: family, QueueCount: count, PQueuePriorities: &priorities[0],
		}
	}
	requests := []vk.DeviceQueueCreateInfo{request(a.family, 1)}
	if family := a.transferFamily(); family >= 0 {
		requests = append(requests, request(uint32(family), min(a.families[family].QueueCount, 2)))
	}
	return requests
}

func (d *Device) getQueues(requests []vk.DeviceQueueCreateInfo) {
	d.api.GetDeviceQueue(d.handle, d.family, 0, &d.queue)
	if len(requests) == 1 {
		return
	}
	transfer := requests[1]
	d.sharers = []uint32{d.family, transfer.QueueFamilyIndex}
	d.api.GetDeviceQueue(d.handle, transfer.QueueFamilyIndex, 0, &d.uploads)
	d.downloads = d.uploads
	if transfer.QueueCount > 1 {
		d.api.GetDeviceQueue(d.handle, transfer.QueueFamilyIndex, 1, &d.downloads)
	}
}

// ShareQueue lets an imported device submit to a queue of the family that it was imported with.
func (d *Device) ShareQueue(q surface.Queue) {
	d.api.GetDeviceQueue2(d.handle, &vk.DeviceQueueInfo2{
		SType: vk.StructureTypeDeviceQueueInfo2, Flags: vk.DeviceQueueCreateFlags(q.Flags), QueueFamilyIndex: q.Family,
	}, &d.queue)
	d.sharedQueue = q
}

// OverlapsCopies reports whether [UploadQueue] and [DownloadQueue] run beside the dispatches.
func (d *Device) OverlapsCopies() bool { return d.sharers != nil }

func (d *Device) submit(q vk.Queue, info *vk.SubmitInfo, fence vk.Fence) error {
	d.queueLock.Lock()
	defer d.queueLock.Unlock()
	if d.imported {
		return d.sharedQueue.Use(func() error { return d.api.QueueSubmit(q, 1, info, fence) })
	}
	d.submitted = true
	return d.api.QueueSubmit(q, 1, info, fence)
}

func (d *Device) queueFor(q Queue) (_ vk.Queue, family uint32) {
	switch {
	case d.sharers != nil && q == UploadQueue:
		return d.uploads, d.sharers[1]
	case d.sharers != nil && q == DownloadQueue:
		return d.downloads, d.sharers[1]
	}
	return d.queue, d.family
}

// sharing is how an image or a buffer is made, so that every queue may use it.
func (d *Device) sharing() (_ vk.SharingMode, count uint32, families *uint32) {
	if d.sharers == nil {
		return vk.SharingModeExclusive, 0, nil
	}
	return vk.SharingModeConcurrent, uint32(len(d.sharers)), &d.sharers[0]
}
