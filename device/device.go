// Package device opens a Vulkan device, or imports a host's, for package compute to run on.
// It needs Vulkan 1.1 and no optional feature.
package device

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/opaque"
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

	// NoDiskCache keeps compiled pipelines in memory only. CacheDir is then neither read nor written.
	NoDiskCache bool

	// Statistics has the driver keep its figures for "vkfx graph --stats", if it can.
	// Pipelines are then built one at a time and past the cache, so that their times count.
	Statistics bool

	// Logger is told what is done and worked round. Nil discards it.
	Logger *slog.Logger
}

// A Device is safe for concurrent use, except that Close must overlap no other
// call on it or on what it made.
type Device struct {
	lowTier
	info Info

	// These are zero on an imported device.
	api       *vk.API
	instance  vk.Instance
	validator *gpu.Validator
}

type lowTier = opaque.Box[gpu.Device]

// Open creates a Vulkan instance and a device with one compute queue, and transfer queues if it has any.
// It enables robust buffer and image access, as far as the device has them.
func Open(o Options) (*Device, error) {
	api, err := loadAPI(0, 0)
	if err != nil {
		return nil, err
	}
	d := &Device{api: api}
	o.Logger = orDiscard(o.Logger)
	if d.instance, err = gpu.CreateInstance(api, application, o.Validate); err != nil {
		return nil, err
	}
	if err := d.open(o); err != nil {
		_ = d.Close() // the first error is the cause
		return nil, err
	}
	o.Logger.Debug("opened a device", "name", d.info.Name, "driver", d.info.Driver)
	return d, nil
}

func orDiscard(log *slog.Logger) *slog.Logger { return cmp.Or(log, slog.New(slog.DiscardHandler)) }

// cacheDir returns the folder of the pipeline cache, or "" for none.
func cacheDir(chosen string, off bool) string {
	if off {
		return ""
	}
	if base, err := os.UserCacheDir(); chosen == "" && err == nil {
		return filepath.Join(base, "vkfx")
	}
	return chosen
}

// open makes the logical device on the first candidate that opens. A GPU may be listed and yet be
// powered down, full or taken. If none opens, the error is the first one's.
func (d *Device) open(o Options) (err error) {
	if o.Validate {
		if d.validator, err = gpu.StartValidator(d.api, d.instance, o.Logger); err != nil {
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
	var failures []error
	for _, c := range candidates {
		low, err := gpu.Create(gpu.Config{
			API: d.api, Adapter: c.adapter, Statistics: o.Statistics, Log: o.Logger, Validator: d.validator,
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("%s did not open: %w", c.info.Name, err))
			continue
		}
		for _, failure := range failures {
			o.Logger.Warn(fmt.Sprintf("%v; using %s instead", failure, c.info.Name))
		}
		d.lowTier, d.info = opaque.New(low), c.info
		return low.Start(cacheDir(o.CacheDir, o.NoDiskCache))
	}
	return failures[0]
}

// low is nil for a device that was not opened, and its methods say so.
func (d *Device) low() *gpu.Device {
	if d == nil {
		return nil
	}
	return gpu.Of(d)
}

// Info describes the device.
func (d *Device) Info() Info {
	if d == nil {
		return Info{}
	}
	return d.info
}

// Err reports why the device cannot be trusted: it is closed or lost, or
// validation has reported something. It is nil otherwise.
func (d *Device) Err() error { return d.low().Err() }

// Close waits for submitted work, frees everything made from the device, and
// returns the first validation message, if any. Closing again does nothing.
// On an imported device it waits for nothing: the host's work must have finished.
func (d *Device) Close() error {
	if low := d.low(); low != nil {
		low.Close()
	}
	if d == nil || d.instance == 0 {
		return nil
	}
	d.validator.Stop(d.api, d.instance)
	d.api.DestroyInstance(d.instance)
	d.instance = 0
	return d.validator.Err()
}

func loadAPI(getProcAddr uintptr, instance vk.Instance) (*vk.API, error) {
	api, err := vk.LoadFor(getProcAddr, instance)
	if err != nil {
		return nil, fmt.Errorf("%w: install it (Debian, Ubuntu: libvulkan1; macOS: the Vulkan SDK; Windows: your GPU's driver)",
			ErrNoLoader)
	}
	return api, nil
}

var application = vk.ApplicationInfo{PEngineName: vk.CString("vkfx")}

// Errors from this package and from those built on it wrap one of these where
// one fits. Tell them apart with [errors.Is].
var (
	ErrNoLoader    = gpu.ErrNoLoader
	ErrNoDevice    = gpu.ErrNoDevice
	ErrOutOfMemory = gpu.ErrOutOfMemory
	ErrUnsupported = gpu.ErrUnsupported
	ErrValidation  = gpu.ErrValidation
	ErrClosed      = gpu.ErrClosed
	ErrDeviceLost  = gpu.ErrDeviceLost // final: close everything and open the device again
	ErrDriver      = gpu.ErrDriver     // any other failure of a Vulkan call
)
