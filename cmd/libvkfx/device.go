//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"cmp"
	"context"
	"log/slog"
	"runtime/debug"
	"unsafe"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/printable"
)

// release is set by scripts/release.sh.
var release string

//export vkfx_version
func vkfx_version() *C.const_char {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return internText(info.Main.Version)
	}
	return internText(release)
}

type deviceObject struct {
	*device.Device
	log *slog.Logger
}

func (d *deviceObject) close() error { return d.Close() }

func deviceOf(h *C.vkfx_device) (*deviceObject, error) {
	return find[*deviceObject](handleOf(h), "device")
}

// A logger passes records to the host's callback.
type logger struct {
	callback C.vkfx_log_callback
	user     uintptr // which need not be a valid address
}

func loggerOf(p *C.vkfx_device_params) *slog.Logger {
	return slog.New(logger{p.log, *(*uintptr)(unsafe.Pointer(&p.user))})
}

func (l logger) Enabled(context.Context, slog.Level) bool { return l.callback != nil }
func (l logger) WithAttrs([]slog.Attr) slog.Handler       { return l }
func (l logger) WithGroup(string) slog.Handler            { return l }

func (l logger) Handle(_ context.Context, r slog.Record) error {
	for a := range r.Attrs {
		r.Message += ", " + a.String()
	}
	levels := map[slog.Level]C.vkfx_log_level{
		slog.LevelInfo: C.VKFX_LOG_INFO, slog.LevelWarn: C.VKFX_LOG_WARNING, slog.LevelError: C.VKFX_LOG_ERROR,
	}
	text := C.CString(printable.Line(r.Message))
	defer C.free(unsafe.Pointer(text))
	C.call_log(l.callback, C.uintptr_t(l.user), levels[r.Level], text)
	return nil
}

//export vkfx_device_open
func vkfx_device_open(params *C.const_device_params, into **C.vkfx_device) C.vkfx_result {
	return create(into, 0, func() (object, error) {
		p, err := optional(params)
		if err != nil {
			return nil, err
		}
		d := &deviceObject{log: loggerOf(&p)}
		d.Device, err = device.Open(device.Options{
			Device: copied(p.name), Validate: p.validate != 0, Logger: d.log,
			CacheDir: copied(p.cache_folder), NoDiskCache: p.no_disk_cache != 0,
		})
		return d, err
	})
}

//export vkfx_device_import
func vkfx_device_import(host *C.const_host, params *C.const_device_params, into **C.vkfx_device) C.vkfx_result {
	return create(into, 0, func() (object, error) {
		h, hostErr := given(host, 0)
		p, err := optional(params)
		memory, memoryErr := allocatorOf(&h)
		if err = cmp.Or(hostErr, err, memoryErr); err != nil {
			return nil, err
		}
		d := &deviceObject{log: loggerOf(&p)}
		d.Device, err = device.Import(device.Host{
			Instance: uintptr(h.instance), PhysicalDevice: uintptr(h.physical_device),
			Device: uintptr(h.device), QueueFamily: uint32(h.queue_family),
			GetInstanceProcAddr: uintptr(unsafe.Pointer(h.get_instance_proc_addr)),
			GetDeviceProcAddr:   uintptr(unsafe.Pointer(h.get_device_proc_addr)),
			Features:            device.Features(h.features), Allocator: memory, Logger: d.log,
			CacheDir: copied(p.cache_folder), NoDiskCache: p.no_disk_cache != 0,
		})
		return d, err
	})
}

//export vkfx_device_describe
func vkfx_device_describe(h *C.vkfx_device, into *C.vkfx_device_info) C.vkfx_result {
	return use(handleOf(h), "device", func(d *deviceObject) error {
		if _, err := sizeOf(into); err != nil {
			return err
		}
		info := d.Info()
		putText(into.name[:], info.Name)
		putText(into.driver[:], info.Driver)
		into.largest_side, into.is_software = C.uint32_t(info.Limits.ImageSide), truth(info.Type == device.Software)
		return nil
	})
}

//export vkfx_device_destroy
func vkfx_device_destroy(h *C.vkfx_device) C.vkfx_result {
	return use(handleOf(h), "device", func(*deviceObject) error { return destroy(handleOf(h)) })
}
