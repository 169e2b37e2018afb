package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/vk"
)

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

// extensionNames leaves out any error, since what cannot be listed is not offered.
func extensionNames(list func(*uint32, *vk.ExtensionProperties) error) (names []string) {
	all, _ := vk.Enumerate(list)
	for i := range all {
		names = append(names, vk.Text(all[i].ExtensionName[:]))
	}
	return names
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
	offered := extensionNames(func(n *uint32, e *vk.ExtensionProperties) error {
		return h.api.EnumerateInstanceExtensionProperties(nil, n, e)
	})
	if name := "VK_EXT_debug_utils"; validate || slices.Contains(offered, name) {
		extensions = append(extensions, name)
	}
	// MoltenVK is listed only to those who ask for portability.
	if name := "VK_KHR_portability_enumeration"; slices.Contains(offered, name) {
		extensions, info.Flags = append(extensions, name), vk.InstanceCreateEnumeratePortabilityBitKHR
	}
	var err error
	if validate {
		err = h.api.CreateValidatedInstance(info, extensions, &h.instance)
	} else {
		info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), vk.CStrings(extensions)
		err = h.api.CreateInstance(&info, &h.instance)
	}
	if err != nil {
		return err
	}
	h.api.UseInstance(h.instance)
	if !validate {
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
