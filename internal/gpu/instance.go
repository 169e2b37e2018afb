package gpu

import (
	"errors"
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

// ErrNoDriver is the [ErrNoDevice] of a loader that finds no driver.
var ErrNoDriver = fmt.Errorf(
	"%w: install your GPU's Vulkan driver, or the software one (Debian, Ubuntu: mesa-vulkan-drivers)", ErrNoDevice)

// CreateInstance makes an instance of Vulkan 1.1 with some extensions, and loads its commands into api.
// With validate, follow it with [StartValidator].
func CreateInstance(api *vk.API, app vk.ApplicationInfo, validate bool, extensions ...string) (vk.Instance, error) {
	app.SType, app.ApiVersion = vk.StructureTypeApplicationInfo, vk.Version11
	info := vk.InstanceCreateInfo{SType: vk.StructureTypeInstanceCreateInfo, PApplicationInfo: &app}
	offered, err := ExtensionNames(func(n *uint32, p *vk.ExtensionProperties) error {
		return api.EnumerateInstanceExtensionProperties(nil, n, p)
	})
	if err != nil {
		return 0, err
	}
	if validate || slices.Contains(offered, labelsExtension) {
		extensions = append(extensions, labelsExtension)
	}
	// MoltenVK is listed only to those who ask for portability.
	if portability := "VK_KHR_portability_enumeration"; slices.Contains(offered, portability) {
		extensions = append(extensions, portability)
		info.Flags = vk.InstanceCreateEnumeratePortabilityBitKHR
	}

	var instance vk.Instance
	if validate {
		if err := checkValidationLayer(api); err != nil {
			return 0, err
		}
		err = api.CreateValidatedInstance(info, extensions, &instance)
	} else {
		info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)
		err = api.CreateInstance(&info, &instance)
	}
	switch {
	case errors.Is(err, vk.ErrorIncompatibleDriver):
		return 0, ErrNoDriver
	case errors.Is(err, vk.ErrorLayerNotPresent):
		return 0, fmt.Errorf("%w: a layer is installed but did not load: set VK_LOADER_DEBUG=error to see why", ErrUnsupported)
	case err != nil:
		return 0, Classify(err)
	}
	api.UseInstance(instance)
	return instance, nil
}

// A Validator gathers one instance's validation messages. A nil one has none.
type Validator struct {
	log       *slog.Logger
	key       *byte // stands for the validator in the callback
	messenger vk.DebugUtilsMessengerEXT
	first     atomic.Pointer[error]
}

var validators sync.Map // key to *Validator

// Callbacks are never freed, so one serves every instance.
var onMessage = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *vk.DebugUtilsMessengerCallbackDataEXT, key *byte) uintptr {
		if v, ok := validators.Load(key); ok {
			v.(*Validator).report(vk.GoString(data.PMessage))
		}
		return 0
	})
})

func (v *Validator) report(message string) {
	v.log.Error("validation", "message", message)
	err := fmt.Errorf("%w: %s", ErrValidation, strings.Join(strings.Fields(message), " "))
	v.first.CompareAndSwap(nil, &err)
}

// Err returns the first message.
func (v *Validator) Err() error {
	if v == nil || v.first.Load() == nil {
		return nil
	}
	return *v.first.Load()
}

// checkValidationLayer says what to install if the layer is missing.
func checkValidationLayer(api *vk.API) error {
	layers, err := vk.Enumerate(api.EnumerateInstanceLayerProperties)
	if err != nil {
		return Classify(err)
	}
	if !slices.ContainsFunc(layers, func(l vk.LayerProperties) bool { return vk.Text(l.LayerName[:]) == vk.ValidationLayer }) {
		return fmt.Errorf("%w: validation needs the Khronos layer: install vulkan-validationlayers or the Vulkan SDK", ErrUnsupported)
	}
	return nil
}

// StartValidator logs every message. It leaves out performance advice: layers of 1.3 give it for every
// copy in the general layout, which images stay in by design.
func StartValidator(api *vk.API, instance vk.Instance, log *slog.Logger) (*Validator, error) {
	v := &Validator{log: log, key: new(byte)}
	err := api.CreateDebugUtilsMessengerEXT(instance, &vk.DebugUtilsMessengerCreateInfoEXT{
		SType:           vk.StructureTypeDebugUtilsMessengerCreateInfoEXT,
		MessageSeverity: vk.DebugUtilsMessageSeverityWarningBitEXT | vk.DebugUtilsMessageSeverityErrorBitEXT,
		MessageType:     vk.DebugUtilsMessageTypeValidationBitEXT,
		PfnUserCallback: onMessage(),
		PUserData:       unsafe.Pointer(v.key),
	}, &v.messenger)
	if err != nil {
		return nil, Classify(err)
	}
	validators.Store(v.key, v)
	return v, nil
}

// Stop must come before the instance is destroyed.
func (v *Validator) Stop(api *vk.API, instance vk.Instance) {
	if v != nil {
		api.DestroyDebugUtilsMessengerEXT(instance, v.messenger)
		validators.Delete(v.key)
	}
}

// labelsExtension lets an instance take names for objects and dispatches.
const labelsExtension = "VK_EXT_debug_utils"

// label names an object in validation messages and in debuggers.
func (d *Device) label(kind vk.ObjectType, handle uintptr, name string) error {
	if !d.labels {
		return nil
	}
	return d.check(d.api.SetDebugUtilsObjectNameEXT(d.handle, &vk.DebugUtilsObjectNameInfoEXT{
		SType: vk.StructureTypeDebugUtilsObjectNameInfoEXT, ObjectType: kind, ObjectHandle: uint64(handle),
		PObjectName: vk.CString(name),
	}))
}

// SetLabel gives the bindings' dispatches a name, which RenderDoc and Nsight show. On a
// host's device, they have it if the instance was made with VK_EXT_debug_utils.
func (b *Bindings) SetLabel(name string) {
	if b.dev.labels {
		b.label = &vk.DebugUtilsLabelEXT{SType: vk.StructureTypeDebugUtilsLabelEXT, PLabelName: vk.CString(name)}
	}
}
