//go:build cgo

package main

/*
#include <stdio.h>
#include <vulkan/vulkan.h>

// Headers before 1.3.272 lack VK_EXT_layer_settings, which the layer may still have.
enum { LAYER_SETTINGS_TYPE = 1000496000, SETTING_BOOL32 = 0 };
typedef struct { const char *layer, *name; int32_t kind; uint32_t count; const VkBool32 *values; } Setting;
typedef struct { VkStructureType sType; const void *pNext; uint32_t count; const Setting *settings; } Settings;

static int messages;

static int messageCount(void) { return __atomic_load_n(&messages, __ATOMIC_RELAXED); }

static VKAPI_ATTR VkBool32 VKAPI_CALL onMessage(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
		VkDebugUtilsMessageTypeFlagsEXT kind, const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
	__atomic_fetch_add(&messages, 1, __ATOMIC_RELAXED);
	fprintf(stderr, "validation: %s\n", data->pMessage);
	return VK_FALSE;
}

static PFN_vkDebugUtilsMessengerCallbackEXT messageCallback(void) { return onMessage; }

// The loader does not export these two.
#define EXTENSION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static VkResult createMessenger(VkInstance instance, VkDebugUtilsMessengerCreateInfoEXT *info, VkDebugUtilsMessengerEXT *out) {
	return EXTENSION(vkCreateDebugUtilsMessengerEXT)(instance, info, NULL, out);
}

static void destroyMessenger(VkInstance instance, VkDebugUtilsMessengerEXT messenger) {
	EXTENSION(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, NULL);
}
*/
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"
)

func validationMessages() int { return int(C.messageCount()) }

func messengerInfo(next unsafe.Pointer) C.VkDebugUtilsMessengerCreateInfoEXT {
	return C.VkDebugUtilsMessengerCreateInfoEXT{
		sType: C.VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, pNext: next,
		messageSeverity: C.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | C.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
		messageType:     C.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | C.VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
		pfnUserCallback: C.messageCallback(),
	}
}

// addValidation puts the layer in info, and returns the extension that carries its request.
// Older layers check synchronization when a validation feature asks. Newer ones
// need two settings, and without the second overlook what shaders read and write.
func addValidation(pins *runtime.Pinner, info *C.VkInstanceCreateInfo) (string, error) {
	layer := cString(pins, "VK_LAYER_KHRONOS_validation")
	offered, err := enumerate("listing its extensions", func(n *C.uint32_t, p *C.VkExtensionProperties) C.VkResult {
		return C.vkEnumerateInstanceExtensionProperties(layer, n, p)
	})
	if err != nil {
		return "", fmt.Errorf("-validate needs the Khronos validation layer: %w", err)
	}
	var request unsafe.Pointer
	extension := "VK_EXT_layer_settings"
	if hasExtension(offered, extension) {
		on := func(name string) C.Setting {
			return C.Setting{
				layer: layer, name: cString(pins, name), kind: C.SETTING_BOOL32,
				count: 1, values: pinned[C.VkBool32](pins, C.VK_TRUE),
			}
		}
		request = unsafe.Pointer(pinned(pins, C.Settings{
			sType: C.LAYER_SETTINGS_TYPE, count: 2, settings: pinned(pins, on("validate_sync"), on("syncval_shader_accesses_heuristic")),
		}))
	} else {
		extension = "VK_EXT_validation_features"
		request = unsafe.Pointer(pinned(pins, C.VkValidationFeaturesEXT{
			sType: C.VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, enabledValidationFeatureCount: 1,
			pEnabledValidationFeatures: pinned[C.VkValidationFeatureEnableEXT](pins,
				C.VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT),
		}))
	}
	// This messenger covers only vkCreateInstance and vkDestroyInstance.
	info.pNext = unsafe.Pointer(pinned(pins, messengerInfo(request)))
	info.enabledLayerCount, info.ppEnabledLayerNames = 1, pinned(pins, layer)
	return extension, nil
}

func (g *gpu) listen(o *owner) error {
	var messenger C.VkDebugUtilsMessengerEXT
	info := messengerInfo(nil)
	result := C.createMessenger(g.instance, &info, &messenger)
	return o.own("making a messenger", result, func() { C.destroyMessenger(g.instance, messenger) })
}
