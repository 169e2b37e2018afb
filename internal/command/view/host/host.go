// Package host is the viewer's own Vulkan: an instance, a device, a swapchain and
// frames in flight. It lends the device to vkfx as any engine would.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Window is what a host presents to.
type Window interface {
	// Extensions are the instance extensions that its surface needs.
	Extensions() []string
	// Surface makes a VkSurfaceKHR, which the host owns.
	Surface(instance uintptr) (uintptr, error)
	// Size is in pixels, and zero while the window is minimised.
	Size() image.Point
}

// A Host draws in one window, from one goroutine.
type Host struct {
	// Device is the host's device, as vkfx has imported it.
	Device *device.Device

	window    Window
	api       *vk.API
	instance  vk.Instance
	validator *gpu.Validator
	surface   vk.SurfaceKHR
	adapter   vk.PhysicalDevice
	family    uint32
	features  device.Features // that the device is made with
	handle    vk.Device
	queue     vk.Queue
	chain     swapchain
	slots     [Slots]slot
	submitted int
}

// Open makes a host on the device that wanted describes.
func Open(window Window, wanted device.Info, validate bool) (*Host, error) {
	api, err := vk.Load(0)
	if err != nil {
		return nil, err
	}
	h := &Host{window: window, api: api}
	if err := h.open(wanted, validate); err != nil {
		_ = h.Close() // the first error is the cause
		return nil, err
	}
	return h, nil
}

func (h *Host) open(wanted device.Info, validate bool) (err error) {
	extensions, app := h.window.Extensions(), vk.ApplicationInfo{PApplicationName: vk.CString("vkfx-view")}
	if len(extensions) == 0 {
		return errors.New("no Vulkan driver here can draw in a window")
	}
	if h.instance, err = gpu.CreateInstance(h.api, app, validate, extensions...); err != nil {
		return err
	}
	if validate {
		if h.validator, err = gpu.StartValidator(h.api, h.instance, slog.New(slog.DiscardHandler)); err != nil {
			return err
		}
	}
	surface, err := h.window.Surface(uintptr(h.instance))
	if err != nil {
		return err
	}
	h.surface = vk.SurfaceKHR(surface)
	if err := h.choose(wanted); err != nil {
		return err
	}
	if err := h.createDevice(); err != nil {
		return err
	}
	for i := range h.slots {
		if err := h.createSlot(&h.slots[i]); err != nil {
			return err
		}
	}
	h.Device, err = device.Import(device.Host{
		Instance: uintptr(h.instance), PhysicalDevice: uintptr(h.adapter), Device: uintptr(h.handle), QueueFamily: h.family,
		Features: h.features,
	})
	return err
}

// choose goes by name, since a loader may order devices differently for an
// instance that has a window. The index only tells apart two of one name.
func (h *Host) choose(wanted device.Info) error {
	adapters, err := vk.Enumerate(func(n *uint32, p *vk.PhysicalDevice) error {
		return h.api.EnumeratePhysicalDevices(h.instance, n, p)
	})
	if err != nil {
		return err
	}
	if wanted.Index < len(adapters) {
		adapters = slices.Insert(adapters, 0, adapters[wanted.Index])
	}
	for _, adapter := range adapters {
		var properties vk.PhysicalDeviceProperties
		h.api.GetPhysicalDeviceProperties(adapter, &properties)
		if vk.Text(properties.DeviceName[:]) != wanted.Name {
			continue
		}
		families, _ := vk.Enumerate(func(n *uint32, f *vk.QueueFamilyProperties) error {
			h.api.GetPhysicalDeviceQueueFamilyProperties(adapter, n, f)
			return nil
		})
		for i, family := range families {
			var presents uint32
			if err := h.api.GetPhysicalDeviceSurfaceSupportKHR(adapter, uint32(i), h.surface, &presents); err != nil {
				return err
			}
			if presents != 0 && family.QueueFlags&vk.QueueComputeBit != 0 {
				h.adapter, h.family = adapter, uint32(i)
				return nil
			}
		}
	}
	return fmt.Errorf("%s cannot draw on this display: choose another with --device", wanted.Name)
}

func (h *Host) createDevice() error {
	info := vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.StructureTypeDeviceQueueCreateInfo, QueueFamilyIndex: h.family, QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
	}
	adapter, err := gpu.Describe(h.api, h.adapter)
	if err != nil {
		return err
	}
	extensions := append(adapter.RequestFeatures(h.api, &info), "VK_KHR_swapchain")
	h.features = adapter.Features
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)
	err = h.api.CreateDevice(h.adapter, &info, &h.handle)
	if err == nil {
		h.api.GetDeviceQueue(h.handle, h.family, 0, &h.queue)
	}
	return err
}

// Wait returns when every submitted frame has finished.
func (h *Host) Wait() error { return h.api.DeviceWaitIdle(h.handle) }

// Close frees everything, and returns the first validation message, if any.
func (h *Host) Close() (err error) {
	if h.handle != 0 {
		err = h.Wait()
		h.destroySwapchain(h.chain)
		err = cmp.Or(err, h.Device.Close())
		for _, s := range h.slots {
			h.destroySlot(s)
		}
		h.api.DestroyDevice(h.handle)
	}
	if h.surface != 0 {
		h.api.DestroySurfaceKHR(h.instance, h.surface)
	}
	h.validator.Stop(h.api, h.instance)
	if h.instance != 0 {
		h.api.DestroyInstance(h.instance)
	}
	return cmp.Or(h.validator.Err(), err)
}
