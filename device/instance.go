package device

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/vk"
)

var errNoDriver = fmt.Errorf(
	"%w: install your GPU's Vulkan driver, or the software one (Debian, Ubuntu: mesa-vulkan-drivers)", ErrNoDevice)

func loadAPI(getProcAddr uintptr, instance vk.Instance) (*vk.API, error) {
	api, err := vk.LoadFor(getProcAddr, instance)
	if err != nil {
		return nil, fmt.Errorf("%w: install it (Debian, Ubuntu: libvulkan1; macOS: the Vulkan SDK; Windows: your GPU's driver)",
			ErrNoLoader)
	}
	return api, nil
}

func createInstance(api *vk.API, validate bool) (vk.Instance, error) {
	info := vk.InstanceCreateInfo{
		SType: vk.StructureTypeInstanceCreateInfo,
		PApplicationInfo: &vk.ApplicationInfo{
			SType: vk.StructureTypeApplicationInfo, PEngineName: vk.CString("vkfx"), ApiVersion: vk.Version11,
		},
	}
	offered, err := gpu.ExtensionNames(func(n *uint32, p *vk.ExtensionProperties) error {
		return api.EnumerateInstanceExtensionProperties(nil, n, p)
	})
	if err != nil {
		return 0, err
	}
	var extensions []string
	if validate || slices.Contains(offered, gpu.LabelsExtension) {
		extensions = append(extensions, gpu.LabelsExtension)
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
		return 0, errNoDriver
	case errors.Is(err, vk.ErrorLayerNotPresent):
		return 0, fmt.Errorf("%w: a layer is installed but did not load: set VK_LOADER_DEBUG=error to see why", ErrUnsupported)
	case err != nil:
		return 0, gpu.Classify(err)
	}
	api.UseInstance(instance)
	return instance, nil
}
