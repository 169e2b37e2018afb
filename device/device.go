// Package device runs compute shaders on a Vulkan device: memory, images,
// pipelines, dispatch, barriers, submission and timestamps. It needs Vulkan 1.1
// and no optional feature, and knows no effect.
//
// Most programs only open a device, hand it to package compute and close it.
package device

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkfx/vkfx/internal/vk"
)

// Options say which device to open and how. The zero value picks the best one.
type Options struct {
	// Device is an index from [List] or part of a name, in any letter case.
	// Empty prefers a discrete GPU, then an integrated one, then software.
	// If the best match fails to open, the next is used, and Logger is warned.
	Device string

	// Validate turns on Khronos validation with synchronization checks. Every
	// message is logged, and the first becomes the result of [Device.Err].
	Validate bool

	// CacheDir holds compiled pipelines between runs. Empty means vkfx in the
	// user's cache folder. A cache that is damaged or cannot be written costs
	// only start-up time. One that has not been used for 30 days is removed.
	CacheDir string

	// Statistics has the driver keep its figures for [Pipeline.Statistics], if it can.
	// Pipelines are then built one at a time and past the cache, so that their times count.
	Statistics bool

	// Logger is told what is done and worked round. Nil discards it.
	Logger *slog.Logger
}

// A Device is safe for concurrent use, except that Close must overlap no other
// call on it or on what it made.
type Device struct {
	*physical
	api       *vk.API
	instance  vk.Instance
	handle    vk.Device
	imported  bool // the instance and the device are a host's
	labels    bool // whether the instance takes names
	log       *slog.Logger
	validator *validator
	broken    atomic.Pointer[error]

	queueLock                 sync.Mutex
	queue, uploads, downloads vk.Queue
	sharers                   []uint32 // the compute and the transfer family, if there is one
	submitted                 bool

	samplers  [samplings]vk.Sampler
	allocator allocator
	pipelines pipelineSet
	cache     pipelineCache

	objectLock sync.Mutex
	objects    map[*object]struct{}
	made       int
}

// Open creates a Vulkan instance and a device with one compute queue, and transfer queues if it has any.
// It enables robust buffer and image access, as far as the device has them.
func Open(o Options) (*Device, error) {
	api, err := loadAPI(0, 0)
	if err != nil {
		return nil, err
	}
	d := newDevice(api, o.Logger)
	if err := d.open(o); err != nil {
		_ = d.Close() // the first error is the cause
		return nil, err
	}
	d.log.Debug("opened a device", "name", d.info.Name, "driver", d.info.Driver)
	return d, nil
}

func newDevice(api *vk.API, log *slog.Logger) *Device {
	return &Device{api: api, log: cmp.Or(log, slog.New(slog.DiscardHandler)), objects: map[*object]struct{}{}}
}

func (d *Device) open(o Options) (err error) {
	if d.instance, err = createInstance(d.api, o.Validate); err != nil {
		return err
	}
	if o.Validate {
		if d.validator, err = startValidator(d.api, d.instance, d.log); err != nil {
			return err
		}
	}
	all, err := usableDevices(d.api, d.instance)
	if err != nil {
		return err
	}
	candidates, err := choose(all, o.Device)
	if err != nil {
		return err
	}
	d.pipelines.measuring = o.Statistics
	if err := d.createFirst(candidates); err != nil {
		return err
	}
	return d.start(o.CacheDir)
}

// createFirst makes the logical device on the first candidate that opens. A GPU may be listed and yet be
// powered down, full or taken. If none opens, the error is the first one's.
func (d *Device) createFirst(candidates []*physical) error {
	var failures []error
	for _, candidate := range candidates {
		d.physical = candidate
		if err := d.createLogical(); err != nil {
			failures = append(failures, fmt.Errorf("%s did not open: %w", candidate.info.Name, err))
			continue
		}
		for _, failure := range failures {
			d.log.Warn(fmt.Sprintf("%v; using %s instead", failure, candidate.info.Name))
		}
		return nil
	}
	return failures[0]
}

func (d *Device) createLogical() error {
	queues := d.queueRequests()
	info := vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, QueueCreateInfoCount: uint32(len(queues)), PQueueCreateInfos: &queues[0],
	}
	var extensions []string
	if subset := "VK_KHR_portability_subset"; slices.Contains(d.extensions, subset) {
		extensions = append(extensions, subset)
	}
	if d.hasStatistics() {
		extensions = append(extensions, statisticsExtension)
		info.PNext = statisticsFeature()
	}
	extensions = append(extensions, d.api.RequestRobustAccess(d.adapter, d.extensions, &info)...)
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)

	// A failed call leaves its handle undefined, and a loss here says nothing about the next candidate.
	var handle vk.Device
	if err := d.api.CreateDevice(d.adapter, &info, &handle); err != nil {
		return classify(err)
	}
	d.handle = handle
	d.getQueues(queues)
	return nil
}

// start makes what every dispatch needs.
func (d *Device) start(cacheDir string) error {
	d.api.UseDevice(d.handle)
	d.labels = d.api.HasDebugUtils()
	if err := d.makeSamplers(); err != nil {
		return err
	}
	return d.openCache(cacheDir)
}

// Info describes the device.
func (d *Device) Info() Info {
	if d == nil || d.physical == nil {
		return Info{}
	}
	return d.info
}

// Usage is what a device holds for vkfx.
type Usage struct {
	Objects   int   // images, buffers, bindings, batches and timers not yet closed
	Pipelines int   // not yet released
	Bytes     int64 // in images and buffers
	Reserved  int64 // taken from the driver
}

// Usage counts what the device holds now.
func (d *Device) Usage() Usage {
	if d == nil {
		return Usage{}
	}
	d.objectLock.Lock()
	u := Usage{Objects: len(d.objects)}
	d.objectLock.Unlock()
	u.Pipelines = d.pipelines.count()
	u.Bytes, u.Reserved = d.allocator.usage()
	return u
}

// Close waits for submitted work, frees everything made from the device, and
// returns the first validation message, if any. Closing again does nothing.
// On an imported device it waits for nothing: the host's work must have finished.
func (d *Device) Close() error {
	if d == nil || d.api == nil {
		return nil
	}
	if was := d.broken.Swap(&errDeviceClosed); was == &errDeviceClosed {
		return nil
	}
	if d.submitted {
		_ = d.api.DeviceWaitIdle(d.handle) // a lost device is idle too
	}
	if d.handle != 0 {
		newestFirst := func(a, b *object) int { return cmp.Compare(b.serial, a.serial) }
		for _, o := range slices.SortedFunc(maps.Keys(d.objects), newestFirst) {
			o.close()
		}
		d.closePipelines()
		d.closeCache()
		d.freeEmptyBlocks()
		for _, sampler := range d.samplers {
			d.api.DestroySampler(d.handle, sampler)
		}
	}
	if d.imported {
		return nil
	}
	if d.handle != 0 {
		d.api.DestroyDevice(d.handle)
	}
	if d.instance != 0 {
		d.validator.stop(d.api, d.instance)
		d.api.DestroyInstance(d.instance)
	}
	return d.validator.err()
}

var errDeviceClosed = fmt.Errorf("the device was %w", ErrClosed)

// An object is something that is destroyed once: by its Close, or else by the
// device's.
type object struct {
	dev     *Device
	serial  int
	destroy func()
}

// create registers o and runs build. destroy must cope with a half-built
// object, since it also runs when build fails.
func (d *Device) create(o *object, build func() error, destroy func()) error {
	if err := d.usable(); err != nil {
		return err
	}
	d.objectLock.Lock()
	d.made++
	*o = object{dev: d, serial: d.made, destroy: destroy}
	d.objects[o] = struct{}{}
	d.objectLock.Unlock()
	err := build()
	if err != nil {
		o.close()
	}
	return err
}

func (o *object) close() {
	if o.destroy == nil {
		return
	}
	o.destroy()
	o.destroy = nil
	o.dev.objectLock.Lock()
	delete(o.dev.objects, o)
	o.dev.objectLock.Unlock()
}

func (o *object) usable() error {
	if o.destroy == nil {
		return ErrClosed
	}
	return o.dev.usable()
}

func (o *object) usableOn(d *Device) error {
	if err := o.usable(); err != nil || o.dev == d {
		return err
	}
	return errors.New("it was made by another device")
}
