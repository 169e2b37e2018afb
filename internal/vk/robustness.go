package vk

import (
	"slices"
	"unsafe"
)

// RequestRobustAccess adds to info the strictest bounds checks on buffers and images that a device has, and
// returns the extensions that those need. Without them, a shader's stray write can land in any other resource.
// offered names the device's extensions.
func (a *API) RequestRobustAccess(adapter PhysicalDevice, offered []string, info *DeviceCreateInfo) []string {
	const strictName, imageName = "VK_EXT_robustness2", "VK_EXT_image_robustness"
	strict := &PhysicalDeviceRobustness2FeaturesEXT{SType: StructureTypePhysicalDeviceRobustness2FeaturesEXT}
	image := &PhysicalDeviceImageRobustnessFeatures{SType: StructureTypePhysicalDeviceImageRobustnessFeatures}
	all := PhysicalDeviceFeatures2{SType: StructureTypePhysicalDeviceFeatures2}
	if slices.Contains(offered, strictName) {
		strict.PNext, all.PNext = all.PNext, unsafe.Pointer(strict)
	}
	if slices.Contains(offered, imageName) {
		image.PNext, all.PNext = all.PNext, unsafe.Pointer(image)
	}
	a.GetPhysicalDeviceFeatures2(adapter, &all)

	// The query has set each feature that the device has, so the same structures can ask for them.
	var extensions []string
	info.PEnabledFeatures = &PhysicalDeviceFeatures{RobustBufferAccess: all.Features.RobustBufferAccess}
	if strict.RobustBufferAccess2 != 0 || strict.RobustImageAccess2 != 0 {
		strict.NullDescriptor = 0
		strict.PNext, info.PNext = info.PNext, unsafe.Pointer(strict)
		extensions = append(extensions, strictName)
	}
	if image.RobustImageAccess != 0 {
		image.PNext, info.PNext = info.PNext, unsafe.Pointer(image)
		extensions = append(extensions, imageName)
	}
	return extensions
}
