package libav

import (
	"errors"
	"runtime"
	"slices"
	"strconv"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Device is a Vulkan device that FFmpeg has made, with the queues and the extensions that its codecs need.
type Device struct {
	Instance, Physical, Logical, GetInstanceProcAddr uintptr
	Queue                                            surface.Queue // for compute

	lib       *library
	reference pointer
}

// OpenDevice opens the physical device that has an index among all of Vulkan's.
func OpenDevice(index int) (*Device, error) {
	l, err := load()
	if err != nil {
		return nil, err
	}
	log := listen()
	defer log.stop()
	// FFmpeg 8.1 makes invalid multi-planar images at odd sizes. The video queues need such images, and still get them.
	var options pointer
	defer l.freeDictionary(&options)
	l.setEntry(&options, "disable_multiplane", "1", 0)
	d := &Device{lib: l}
	if err := l.check(l.newDevice(&d.reference, l.vulkanDevice, strconv.Itoa(index), options, 0)); err != nil {
		return nil, log.explain(err)
	}
	context := *l.bufferData.of(d.reference)
	own := *l.deviceVulkan.of(context)
	d.Instance, d.Physical, d.Logical = *l.deviceInstance.of(own), *l.devicePhysical.of(own), *l.deviceLogical.of(own)
	d.GetInstanceProcAddr = *l.deviceGetProcAddr.of(own)

	// The families are in the order that FFmpeg prefers, and its images are shared by them all.
	families := l.deviceFamilies.of(own)[:*l.deviceFamilyCount.of(own)]
	at := slices.IndexFunc(families, func(f queueFamily) bool { return vk.QueueFlags(f.flags)&vk.QueueComputeBit != 0 })
	if at < 0 {
		d.Close()
		return nil, errors.New("FFmpeg has made no compute queue")
	}
	family := families[at].index
	d.Queue = surface.Queue{Family: family, Flags: l.queueFlags(own), Use: func(submit func() error) error {
		return locked(*l.deviceLockQueue.of(own), *l.deviceUnlockQueue.of(own), submit, uintptr(context), uintptr(family), 0)
	}}
	return d, nil
}

// queueFlags returns those that FFmpeg made its queues with. A queue cannot be got without them.
func (l *library) queueFlags(device pointer) uint32 {
	const internallySynchronized = 1 << 2
	for _, name := range unsafe.Slice(*l.deviceExtensions.of(device), *l.deviceExtensionCount.of(device)) {
		if vk.GoString(name) == "VK_KHR_internally_synchronized_queues" {
			return internallySynchronized
		}
	}
	return 0
}

// locked runs work between two C functions that take the same arguments. They use a mutex, which belongs to a thread.
func locked(lock, unlock uintptr, work func() error, args ...uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	purego.SyscallN(lock, args...)
	defer purego.SyscallN(unlock, args...)
	return work()
}

// Major is libavcodec's major version.
func (d *Device) Major() int { return int(d.lib.codecMajor) }

// Close lets FFmpeg destroy the device, once the last of its codecs and frames has gone.
func (d *Device) Close() { d.lib.unrefBuffer(&d.reference) }
