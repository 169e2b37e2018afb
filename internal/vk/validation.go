package vk

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// ValidationLayer is the name of Khronos' validation layer.
const ValidationLayer = "VK_LAYER_KHRONOS_validation"

// Callbacks are never freed, so one serves every instance.
var ignoreMessage = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _, _, _ uintptr) uintptr { return 0 })
})

// CreateValidatedInstance is CreateInstance under the validation layer, with its synchronization checks. It sets
// the layers, the extensions and the pNext chain of info itself. The extensions must include VK_EXT_debug_utils.
func (a *API) CreateValidatedInstance(info InstanceCreateInfo, extensions []string, instance *Instance) error {
	layer := CString(ValidationLayer)
	offered, err := Enumerate(func(n *uint32, p *ExtensionProperties) error {
		return a.EnumerateInstanceExtensionProperties(layer, n, p)
	})
	if err != nil {
		return err
	}
	info.EnabledLayerCount, info.PpEnabledLayerNames = 1, &layer

	features := &ValidationFeaturesEXT{
		SType:                         StructureTypeValidationFeaturesEXT,
		EnabledValidationFeatureCount: 1,
		PEnabledValidationFeatures:    new(ValidationFeatureEnableSynchronizationValidationEXT),
	}
	// With no messenger yet, the layer would print to standard output, which may be carrying frames.
	info.PNext = unsafe.Pointer(&DebugUtilsMessengerCreateInfoEXT{
		SType: StructureTypeDebugUtilsMessengerCreateInfoEXT, PNext: unsafe.Pointer(features),
		MessageSeverity: DebugUtilsMessageSeverityErrorBitEXT, MessageType: DebugUtilsMessageTypeValidationBitEXT,
		PfnUserCallback: ignoreMessage(),
	})
	carrier := "VK_EXT_validation_features"
	// A layer that takes settings follows a shader's accesses only if it is told to through them. The older
	// request stays, since a newer layer's manifest may lead to the system's older library of the same name.
	const settings = "VK_EXT_layer_settings"
	if slices.ContainsFunc(offered, func(e ExtensionProperties) bool { return Text(e.ExtensionName[:]) == settings }) {
		features.PNext = layerSwitches(layer, "validate_sync", "syncval_shader_accesses_heuristic")
		carrier = settings
	}
	create := func(names []string) error {
		info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(names)), CStrings(names)
		return a.CreateInstance(&info, instance)
	}
	err = create(slices.Concat(extensions, []string{carrier}))
	// A loader refuses an extension that is newer than itself, but the layer reads the request without it.
	if errors.Is(err, ErrorExtensionNotPresent) {
		return create(extensions)
	}
	return err
}

// layerSwitches returns a structure for a pNext chain that turns on some of a layer's settings.
func layerSwitches(layer *byte, names ...string) unsafe.Pointer {
	var settings []LayerSettingEXT
	for _, name := range names {
		settings = append(settings, LayerSettingEXT{
			PLayerName: layer, PSettingName: CString(name),
			Type: LayerSettingTypeBool32EXT, ValueCount: 1, PValues: unsafe.Pointer(new(uint32(1))),
		})
	}
	return unsafe.Pointer(&LayerSettingsCreateInfoEXT{
		SType: StructureTypeLayerSettingsCreateInfoEXT, SettingCount: uint32(len(settings)), PSettings: &settings[0],
	})
}
