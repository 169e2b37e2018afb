package device

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/internal/vk"
)

const validationLayer = "VK_LAYER_KHRONOS_validation"

// A validator gathers one instance's validation messages. A nil one has none.
type validator struct {
	log       *slog.Logger
	key       *byte // stands for the validator in the callback
	messenger vk.DebugUtilsMessengerEXT
	first     atomic.Pointer[error]
}

var validators sync.Map // key to *validator

// Callbacks are never freed, so one serves every instance.
var onMessage = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *vk.DebugUtilsMessengerCallbackDataEXT, key *byte) uintptr {
		if v, ok := validators.Load(key); ok {
			v.(*validator).report(vk.GoString(data.PMessage))
		}
		return 0
	})
})

func (v *validator) report(message string) {
	v.log.Error("validation", "message", message)
	err := fmt.Errorf("%w: %s", ErrValidation, strings.Join(strings.Fields(message), " "))
	v.first.CompareAndSwap(nil, &err)
}

func (v *validator) err() error {
	if v == nil || v.first.Load() == nil {
		return nil
	}
	return *v.first.Load()
}

// requestValidation adds the layer, with its synchronization checks, to a
// create info, and returns the extensions that this takes. Layers of 1.3 are
// told through VkValidationFeaturesEXT. Later ones see no shader's accesses
// unless told through VK_EXT_layer_settings.
func requestValidation(api *vk.API, info *vk.InstanceCreateInfo) ([]string, error) {
	layers, err := vk.Enumerate(api.EnumerateInstanceLayerProperties)
	if err != nil {
		return nil, classify(err)
	}
	if !slices.ContainsFunc(layers, func(l vk.LayerProperties) bool { return vk.Text(l.LayerName[:]) == validationLayer }) {
		return nil, fmt.Errorf("%w: validation needs the Khronos layer: install vulkan-validationlayers or the Vulkan SDK", ErrUnsupported)
	}
	layer := vk.CString(validationLayer)
	offered, err := instanceExtensions(api, layer)
	if err != nil {
		return nil, err
	}
	info.EnabledLayerCount, info.PpEnabledLayerNames = 1, &layer

	if !slices.Contains(offered, "VK_EXT_layer_settings") {
		info.PNext = unsafe.Pointer(&vk.ValidationFeaturesEXT{
			SType:                         vk.StructureTypeValidationFeaturesEXT,
			EnabledValidationFeatureCount: 1,
			PEnabledValidationFeatures:    new(vk.ValidationFeatureEnableSynchronizationValidationEXT),
		})
		return []string{labelsExtension, "VK_EXT_validation_features"}, nil
	}
	var settings []vk.LayerSettingEXT
	for _, name := range []string{"validate_sync", "syncval_shader_accesses_heuristic"} {
		settings = append(settings, vk.LayerSettingEXT{
			PLayerName: layer, PSettingName: vk.CString(name),
			Type: vk.LayerSettingTypeBool32EXT, ValueCount: 1, PValues: unsafe.Pointer(new(uint32(1))),
		})
	}
	info.PNext = unsafe.Pointer(&vk.LayerSettingsCreateInfoEXT{
		SType: vk.StructureTypeLayerSettingsCreateInfoEXT, SettingCount: uint32(len(settings)), PSettings: &settings[0],
	})
	return []string{labelsExtension, "VK_EXT_layer_settings"}, nil
}

// startValidator leaves out performance advice: layers of 1.3 give it for every
// copy in the general layout, which images stay in by design.
func startValidator(api *vk.API, instance vk.Instance, log *slog.Logger) (*validator, error) {
	v := &validator{log: log, key: new(byte)}
	err := api.CreateDebugUtilsMessengerEXT(instance, &vk.DebugUtilsMessengerCreateInfoEXT{
		SType:           vk.StructureTypeDebugUtilsMessengerCreateInfoEXT,
		MessageSeverity: vk.DebugUtilsMessageSeverityWarningBitEXT | vk.DebugUtilsMessageSeverityErrorBitEXT,
		MessageType:     vk.DebugUtilsMessageTypeValidationBitEXT,
		PfnUserCallback: onMessage(),
		PUserData:       unsafe.Pointer(v.key),
	}, &v.messenger)
	if err != nil {
		return nil, classify(err)
	}
	validators.Store(v.key, v)
	return v, nil
}

func (v *validator) stop(api *vk.API, instance vk.Instance) {
	if v != nil {
		api.DestroyDebugUtilsMessengerEXT(instance, v.messenger)
		validators.Delete(v.key)
	}
}
