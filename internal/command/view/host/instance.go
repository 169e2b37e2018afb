package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/vk"
)

const validationLayer = "VK_LAYER_KHRONOS_validation"

// firstMessage is the process's, since it has one window.
var firstMessage atomic.Pointer[error]

var onMessage = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *vk.DebugUtilsMessengerCallbackDataEXT, _ uintptr) uintptr {
		err := fmt.Errorf("%w: %s", device.ErrValidation, strings.Join(strings.Fields(vk.GoString(data.PMessage)), " "))
		firstMessage.CompareAndSwap(nil, &err)
		return 0
	})
})

func validationError() error {
	if err := firstMessage.Load(); err != nil {
		return *err
	}
	return nil
}

func offers(name string, list func(*uint32, *vk.ExtensionProperties) error) bool {
	all, _ := vk.Enumerate(list) // what cannot be listed is not offered
	return slices.ContainsFunc(all, func(e vk.ExtensionProperties) bool { return vk.Text(e.ExtensionName[:]) == name })
}

func (h *Host) instanceOffers(layer *byte, name string) bool {
	return offers(name, func(n *uint32, e *vk.ExtensionProperties) error {
		return h.api.EnumerateInstanceExtensionProperties(layer, n, e)
	})
}

func (h *Host) createInstance(validate bool) error {
	extensions := h.window.Extensions()
	if len(extensions) == 0 {
		return errors.New("no Vulkan driver here can draw in a window")
	}
	info := vk.InstanceCreateInfo{
		SType: vk.StructureTypeInstanceCreateInfo,
		PApplicationInfo: &vk.ApplicationInfo{
			SType: vk.StructureTypeApplicationInfo, PApplicationName: vk.CString("vkfx-view"), ApiVersion: vk.Version11,
		},
	}
	if name := "VK_EXT_debug_utils"; validate || h.instanceOffers(nil, name) {
		extensions = append(extensions, name)
	}
	if validate {
		extensions = append(extensions, h.addLayer(&info))
	}
	// MoltenVK is listed only to those who ask for portability.
	if name := "VK_KHR_portability_enumeration"; h.instanceOffers(nil, name) {
		extensions, info.Flags = append(extensions, name), vk.InstanceCreateEnumeratePortabilityBitKHR
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)
	if err := h.api.CreateInstance(&info, &h.instance); err != nil {
		return err
	}
	if h.api.UseInstance(h.instance); !validate {
		return nil
	}
	// Performance advice is left out: vkfx keeps images in the general layout by design.
	return h.api.CreateDebugUtilsMessengerEXT(h.instance, &vk.DebugUtilsMessengerCreateInfoEXT{
		SType:           vk.StructureTypeDebugUtilsMessengerCreateInfoEXT,
		MessageSeverity: vk.DebugUtilsMessageSeverityWarningBitEXT | vk.DebugUtilsMessageSeverityErrorBitEXT,
		MessageType:     vk.DebugUtilsMessageTypeValidationBitEXT,
		PfnUserCallback: onMessage(),
	}, &h.messenger)
}

// addLayer asks for validation with synchronization checks, and returns the
// extension that carries the request. A layer that has VK_EXT_layer_settings
// follows a shader's accesses only if told through that.
func (h *Host) addLayer(info *vk.InstanceCreateInfo) (extension string) {
	layer := vk.CString(validationLayer)
	info.EnabledLayerCount, info.PpEnabledLayerNames = 1, &layer
	if extension = "VK_EXT_layer_settings"; !h.instanceOffers(layer, extension) {
		info.PNext = unsafe.Pointer(&vk.ValidationFeaturesEXT{
			SType: vk.StructureTypeValidationFeaturesEXT, EnabledValidationFeatureCount: 1,
			PEnabledValidationFeatures: new(vk.ValidationFeatureEnableSynchronizationValidationEXT),
		})
		return "VK_EXT_validation_features"
	}
	on := func(name string) vk.LayerSettingEXT {
		return vk.LayerSettingEXT{
			PLayerName: layer, PSettingName: vk.CString(name),
			Type: vk.LayerSettingTypeBool32EXT, ValueCount: 1, PValues: unsafe.Pointer(new(uint32(1))),
		}
	}
	settings := []vk.LayerSettingEXT{on("validate_sync"), on("syncval_shader_accesses_heuristic")}
	info.PNext = unsafe.Pointer(&vk.LayerSettingsCreateInfoEXT{
		SType: vk.StructureTypeLayerSettingsCreateInfoEXT, SettingCount: uint32(len(settings)), PSettings: &settings[0],
	})
	return extension
}
