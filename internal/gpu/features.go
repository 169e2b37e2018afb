package gpu

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/vk"
)

// shaderFeatures are the structures that hold the optional features of users' shaders.
type shaderFeatures struct {
	core       *vk.PhysicalDeviceFeatures
	storage16  vk.PhysicalDevice16BitStorageFeatures
	storage8   vk.PhysicalDevice8BitStorageFeatures
	arithmetic vk.PhysicalDeviceShaderFloat16Int8Features
	subgroup   vk.PhysicalDeviceShaderSubgroupExtendedTypesFeatures
}

// chain puts the structures that a device knows at the head of a pNext chain, and returns their extensions.
func (f *shaderFeatures) chain(head *unsafe.Pointer, offered []string) (extensions []string) {
	f.storage16.SType = vk.StructureTypePhysicalDevice16BITStorageFeatures
	f.storage16.PNext, *head = *head, unsafe.Pointer(&f.storage16)
	isOffered := func(name string) bool {
		found := slices.Contains(offered, name)
		if found {
			extensions = append(extensions, name)
		}
		return found
	}
	if isOffered("VK_KHR_8bit_storage") {
		f.storage8.SType = vk.StructureTypePhysicalDevice8BITStorageFeatures
		f.storage8.PNext, *head = *head, unsafe.Pointer(&f.storage8)
	}
	if isOffered("VK_KHR_shader_float16_int8") {
		f.arithmetic.SType = vk.StructureTypePhysicalDeviceShaderFLOAT16INT8Features
		f.arithmetic.PNext, *head = *head, unsafe.Pointer(&f.arithmetic)
	}
	if isOffered("VK_KHR_shader_subgroup_extended_types") {
		f.subgroup.SType = vk.StructureTypePhysicalDeviceShaderSubgroupExtendedTypesFeatures
		f.subgroup.PNext, *head = *head, unsafe.Pointer(&f.subgroup)
	}
	return extensions
}

func (f *shaderFeatures) members() map[feature.Set]*uint32 {
	return map[feature.Set]*uint32{
		feature.Float16: &f.arithmetic.ShaderFloat16, feature.Float64: &f.core.ShaderFloat64,
		feature.Int8: &f.arithmetic.ShaderInt8, feature.Int16: &f.core.ShaderInt16, feature.Int64: &f.core.ShaderInt64,
		feature.Storage8: &f.storage8.StorageBuffer8BitAccess, feature.Uniform8: &f.storage8.UniformAndStorageBuffer8BitAccess,
		feature.Storage16: &f.storage16.StorageBuffer16BitAccess, feature.Uniform16: &f.storage16.UniformAndStorageBuffer16BitAccess,
		feature.GatherExtended:        &f.core.ShaderImageGatherExtended,
		feature.WriteWithoutFormat:    &f.core.ShaderStorageImageWriteWithoutFormat,
		feature.SubgroupExtendedTypes: &f.subgroup.ShaderSubgroupExtendedTypes,
	}
}

// queryFeatures returns those that the adapter can enable, and the subgroup operations of its compute shaders.
func (a *Adapter) queryFeatures(api *vk.API, subgroup *vk.PhysicalDeviceSubgroupProperties) (offered feature.Set) {
	all := &vk.PhysicalDeviceFeatures2{SType: vk.StructureTypePhysicalDeviceFeatures2}
	f := &shaderFeatures{core: &all.Features}
	f.chain(&all.PNext, a.extensions)
	api.GetPhysicalDeviceFeatures2(a.Physical, all)
	for bit, member := range f.members() {
		if *member != 0 {
			offered |= bit
		}
	}
	for bit, flag := range map[feature.Set]vk.SubgroupFeatureFlags{
		feature.SubgroupVote: vk.SubgroupFeatureVoteBit, feature.SubgroupArithmetic: vk.SubgroupFeatureArithmeticBit,
		feature.SubgroupBallot: vk.SubgroupFeatureBallotBit, feature.SubgroupShuffle: vk.SubgroupFeatureShuffleBit,
		feature.SubgroupShuffleRelative: vk.SubgroupFeatureShuffleRelativeBit,
		feature.SubgroupClustered:       vk.SubgroupFeatureClusteredBit, feature.SubgroupQuad: vk.SubgroupFeatureQuadBit,
	} {
		if subgroup.SupportedStages&vk.ShaderStageComputeBit != 0 && subgroup.SupportedOperations&flag != 0 {
			offered |= bit
		}
	}
	if subgroup.SubgroupSize < 4 {
		offered &^= feature.SubgroupQuad
	}
	return offered
}

// RequestFeatures adds robust access and [Adapter.Features] to info, and returns the extensions that a device then needs.
func (a *Adapter) RequestFeatures(api *vk.API, info *vk.DeviceCreateInfo) []string {
	extensions := api.RequestRobustAccess(a.Physical, a.extensions, info)
	f := &shaderFeatures{core: info.PEnabledFeatures}
	for bit, member := range f.members() {
		if a.Features&bit != 0 {
			*member = 1
		}
	}
	if subset := "VK_KHR_portability_subset"; slices.Contains(a.extensions, subset) {
		extensions = append(extensions, subset)
	}
	return append(extensions, f.chain(&info.PNext, a.extensions)...)
}

// refuse returns the error for a shader that needs features which the device lacks.
func (d *Device) refuse(missing feature.Set) error {
	if d.imported && missing&feature.SubgroupOperations == 0 {
		return fmt.Errorf("it needs %v, which is %w, or which its host does not say that it enabled", missing, ErrUnsupported)
	}
	return fmt.Errorf("it needs %v, which is %w", missing, ErrUnsupported)
}
