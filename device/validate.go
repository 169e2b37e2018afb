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

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/vk"
)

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

// checkValidationLayer says what to install if the layer is missing.
func checkValidationLayer(api *vk.API) error {
	layers, err := vk.Enumerate(api.EnumerateInstanceLayerProperties)
	if err != nil {
		return gpu.Classify(err)
	}
	if !slices.ContainsFunc(layers, func(l vk.LayerProperties) bool { return vk.Text(l.LayerName[:]) == vk.ValidationLayer }) {
		return fmt.Errorf("%w: validation needs the Khronos layer: install vulkan-validationlayers or the Vulkan SDK", ErrUnsupported)
	}
	return nil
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
		return nil, gpu.Classify(err)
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
