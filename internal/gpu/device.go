// Package gpu is the low tier of a Vulkan device: memory, images, buffers, pipelines, commands, submission and
// timestamps. Package device opens one, and is its public face. It needs Vulkan 1.1 and no optional feature.
package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Config is what a device is made with.
type Config struct {
	API        *vk.API
	Adapter    *Adapter
	Statistics bool // whether pipelines are built for [Pipeline.Statistics]
	Log        *slog.Logger
	Validator  *Validator // may be nil
	Allocator  Allocator  // a host's; may be nil
}

// A Device is safe for concurrent use, except that Close must overlap no other
// call on it or on what it made.
type Device struct {
	*Adapter
	api       *vk.API
	handle    vk.Device
	imported  bool // the device is a host's
	labels    bool // whether the instance takes names
	measuring bool // from [Config.Statistics]
	log       *slog.Logger
	validator *Validator
	broken    atomic.Pointer[error]

	queueLock                 sync.Mutex
	queue, uploads, downloads vk.Queue
	sharers                   []uint32 // the compute and the transfer family, if there is one
	submitted                 bool
	sharedQueue               surface.Queue // of an imported device, if it has one

	samplers   [samplings]vk.Sampler
	allocator  allocator
	importPage uintptr // the bytes that an import is a multiple of, or 0 if there are no imports
	pipelines  pipelineCache
	cache      diskCache

	objectLock sync.Mutex
	objects    map[*object]struct{}
	made       int
}

// Of returns the low tier of a public device, or nil if that was not opened.
func Of(public opaque.Holder[Device]) *Device { return opaque.Open(public) }

func newDevice(c Config) *Device {
	d := &Device{
		Adapter: c.Adapter, api: c.API, measuring: c.Statistics, log: c.Log, validator: c.Validator,
		objects: map[*object]struct{}{},
	}
	d.allocator.host = c.Allocator
	parallel := runtime.GOMAXPROCS(0)
	if c.Statistics {
		parallel = 1 // so that each build's time is its own
	}
	d.pipelines.builders, d.pipelines.entries = make(chan struct{}, parallel), map[string]*Pipeline{}
	return d
}

// Create makes a logical device with one compute queue, and transfer queues if the adapter has any. It enables
// robust access and the features of users' shaders as far as it can. Follow it with [Device.Start].
func Create(c Config) (*Device, error) {
	d := newDevice(c)
	queues := d.queueRequests()
	info := vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, QueueCreateInfoCount: uint32(len(queues)), PQueueCreateInfos: &queues[0],
	}
	var extensions []string
	if d.hasStatistics() {
		extensions = append(extensions, statisticsExtension)
		info.PNext = statisticsFeature()
	}
	if d.importPage = d.importAlignment(); d.CanImport() {
		extensions = append(extensions, importExtension)
	}
	extensions = append(extensions, d.RequestFeatures(d.api, &info)...)
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)

	if err := d.api.CreateDevice(d.Physical, &info, &d.handle); err != nil {
		return nil, Classify(err)
	}
	d.getQueues(queues)
	return d, nil
}

// Import borrows a host's logical device. Follow it with [Device.Start].
func Import(c Config, handle vk.Device) *Device {
	d := newDevice(c)
	d.handle, d.imported = handle, true
	return d
}

// Start makes what every dispatch needs. An empty cacheDir keeps the pipeline cache off the disk.
func (d *Device) Start(cacheDir string) error {
	d.api.UseDevice(d.handle)
	d.labels = d.api.HasDebugUtils()
	if err := d.makeSamplers(); err != nil {
		return err
	}
	return d.openCache(cacheDir)
}

// Validates reports whether the device runs under validation.
func (d *Device) Validates() bool { return d.validator != nil }

// Usage is what a device holds for vkfx.
type Usage struct {
	Objects     int   // images, buffers, bindings, batches and timers not yet closed
	Pipelines   int   // not yet released
	Bytes       int64 // in images and buffers
	Reserved    int64 // taken from the driver, or from a host
	Allocations int   // that it came in
}

// Usage counts what the device holds now.
func (d *Device) Usage() Usage {
	d.objectLock.Lock()
	u := Usage{Objects: len(d.objects)}
	d.objectLock.Unlock()
	d.pipelines.lock.Lock()
	u.Pipelines = len(d.pipelines.entries)
	d.pipelines.lock.Unlock()
	u.Bytes, u.Reserved, u.Allocations = d.allocator.usage()
	return u
}

// Close waits for submitted work and frees everything made from the device. Closing again does
// nothing. On an imported device it waits for nothing: the host's work must have finished.
func (d *Device) Close() {
	if was := d.broken.Swap(&errDeviceClosed); was == &errDeviceClosed {
		return
	}
	if d.submitted {
		_ = d.api.DeviceWaitIdle(d.handle) // a lost device is idle too
	}
	newestFirst := func(a, b *object) int { return cmp.Compare(b.serial, a.serial) }
	for _, o := range slices.SortedFunc(maps.Keys(d.objects), newestFirst) {
		o.close()
	}
	d.pipelines.close()
	d.closeCache()
	d.freeEmptyBlocks()
	for _, sampler := range d.samplers {
		d.api.DestroySampler(d.handle, sampler)
	}
	if !d.imported {
		d.api.DestroyDevice(d.handle)
	}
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
