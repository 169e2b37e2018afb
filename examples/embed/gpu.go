//go:build cgo

package main

/*
#include <vulkan/vulkan.h>

// The binding's wrapper returns the address of a variable that nothing keeps alive.
VkResult glfwCreateWindowSurface(VkInstance, void *window, const VkAllocationCallbacks *, VkSurfaceKHR *);
*/
import "C"

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// A gpu is a device with one queue that draws, computes and presents.
type gpu struct {
	instance C.VkInstance
	surface  C.VkSurfaceKHR
	physical C.VkPhysicalDevice
	family   C.uint32_t
	device   C.VkDevice
	queue    C.VkQueue

	storesWithoutFormat bool // whether shaderStorageImageWriteWithoutFormat is enabled
}

func (g *gpu) open(o *owner, window *glfw.Window, validate bool) error {
	if err := g.openInstance(o, window.GetRequiredInstanceExtensions(), validate); err != nil {
		return err
	}
	result := C.glfwCreateWindowSurface(g.instance, window.Handle(), nil, &g.surface)
	if err := o.own("making a surface", result, func() { C.vkDestroySurfaceKHR(g.instance, g.surface, nil) }); err != nil {
		return err
	}
	if err := g.choose(); err != nil {
		return err
	}
	return g.openDevice(o)
}

func (g *gpu) openInstance(o *owner, extensions []string, validate bool) error {
	var pins runtime.Pinner
	defer pins.Unpin()
	info := C.VkInstanceCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		pApplicationInfo: pinned(&pins, C.VkApplicationInfo{
			sType: C.VK_STRUCTURE_TYPE_APPLICATION_INFO, apiVersion: C.VK_API_VERSION_1_1,
		}),
	}
	offered, err := enumerate("listing extensions", func(n *C.uint32_t, p *C.VkExtensionProperties) C.VkResult {
		return C.vkEnumerateInstanceExtensionProperties(nil, n, p)
	})
	if err != nil {
		return err
	}
	// With this, RenderDoc and Nsight show the names of vkfx's dispatches.
	if name := "VK_EXT_debug_utils"; validate || hasExtension(offered, name) {
		extensions = append(extensions, name)
	}
	// MoltenVK is listed only to those who ask for portability.
	if name := "VK_KHR_portability_enumeration"; hasExtension(offered, name) {
		extensions, info.flags = append(extensions, name), C.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
	}
	if validate {
		carrier, err := addValidation(&pins, &info)
		if err != nil {
			return err
		}
		extensions = append(extensions, carrier)
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = C.uint32_t(len(extensions)), cStrings(&pins, extensions...)
	result := C.vkCreateInstance(&info, nil, &g.instance)
	// A loader refuses an extension that is newer than itself, but the layer reads its request without that.
	if validate && result == C.VK_ERROR_EXTENSION_NOT_PRESENT {
		info.enabledExtensionCount--
		result = C.vkCreateInstance(&info, nil, &g.instance)
	}
	err = o.own("making an instance", result, func() { C.vkDestroyInstance(g.instance, nil) })
	if err != nil || !validate {
		return err
	}
	return g.listen(o)
}

// choose takes the first device that will do, and one in software only if there is no other.
func (g *gpu) choose() error {
	all, err := enumerate("listing devices", func(n *C.uint32_t, p *C.VkPhysicalDevice) C.VkResult {
		return C.vkEnumeratePhysicalDevices(g.instance, n, p)
	})
	if err != nil {
		return err
	}
	for _, physical := range all {
		var properties C.VkPhysicalDeviceProperties
		C.vkGetPhysicalDeviceProperties(physical, &properties)
		if family, ok := g.familyOf(physical); ok && properties.apiVersion >= C.VK_API_VERSION_1_1 {
			g.physical, g.family = physical, family
			if properties.deviceType != C.VK_PHYSICAL_DEVICE_TYPE_CPU {
				break
			}
		}
	}
	if g.physical == nil {
		return errors.New("no Vulkan 1.1 device can draw, compute and present to this window")
	}
	return nil
}

func (g *gpu) familyOf(physical C.VkPhysicalDevice) (C.uint32_t, bool) {
	const needed = C.VK_QUEUE_GRAPHICS_BIT | C.VK_QUEUE_COMPUTE_BIT
	var families [16]C.VkQueueFamilyProperties
	n := C.uint32_t(len(families))
	C.vkGetPhysicalDeviceQueueFamilyProperties(physical, &n, &families[0])
	for i := range n {
		var presents C.VkBool32
		result := C.vkGetPhysicalDeviceSurfaceSupportKHR(physical, i, g.surface, &presents)
		if result == C.VK_SUCCESS && presents == C.VK_TRUE && families[i].queueFlags&needed == needed {
			return i, true
		}
	}
	return 0, false
}

func (g *gpu) openDevice(o *owner) error {
	var pins runtime.Pinner
	defer pins.Unpin()
	offered, err := enumerate("listing extensions", func(n *C.uint32_t, p *C.VkExtensionProperties) C.VkResult {
		return C.vkEnumerateDeviceExtensionProperties(g.physical, nil, n, p)
	})
	if err != nil {
		return err
	}
	extensions := []string{"VK_KHR_swapchain"}
	if name := "VK_KHR_portability_subset"; hasExtension(offered, name) {
		extensions = append(extensions, name)
	}
	info := C.VkDeviceCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, queueCreateInfoCount: 1,
		pQueueCreateInfos: pinned(&pins, C.VkDeviceQueueCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, queueFamilyIndex: g.family,
			queueCount: 1, pQueuePriorities: pinned[C.float](&pins, 1),
		}),
	}
	// With robust access, a user's shader that indexes out of bounds cannot damage the host's resources.
	var features C.VkPhysicalDeviceFeatures
	C.vkGetPhysicalDeviceFeatures(g.physical, &features)
	info.pEnabledFeatures = pinned(&pins, C.VkPhysicalDeviceFeatures{
		robustBufferAccess: features.robustBufferAccess,
		// With this, vkfx can store straight into a BGRA swapchain image.
		shaderStorageImageWriteWithoutFormat: features.shaderStorageImageWriteWithoutFormat,
	})
	g.storesWithoutFormat = features.shaderStorageImageWriteWithoutFormat == C.VK_TRUE
	if name := "VK_EXT_image_robustness"; hasExtension(offered, name) {
		extensions = append(extensions, name)
		info.pNext = unsafe.Pointer(pinned(&pins, C.VkPhysicalDeviceImageRobustnessFeaturesEXT{
			sType: C.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES_EXT, robustImageAccess: C.VK_TRUE,
		}))
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = C.uint32_t(len(extensions)), cStrings(&pins, extensions...)
	result := C.vkCreateDevice(g.physical, &info, nil, &g.device)
	err = o.own("making a device", result, func() { C.vkDestroyDevice(g.device, nil) })
	if err == nil {
		C.vkGetDeviceQueue(g.device, g.family, 0, &g.queue)
	}
	return err
}
