package device

import "github.com/vkfx/vkfx/internal/feature"

// Features are optional ones that users' shaders may need, a bit each. The built-in effects need none. A shader that
// needs one which its device lacks gives [ErrUnsupported]. In text and in JSON, they have Vulkan's names.
type Features = feature.Set

// The features that are enabled when a device is made, by Vulkan's names.
const (
	ShaderFloat16                      = feature.Float16
	ShaderFloat64                      = feature.Float64
	ShaderInt8                         = feature.Int8
	ShaderInt16                        = feature.Int16
	ShaderInt64                        = feature.Int64
	ShaderImageGatherExtended          = feature.GatherExtended
	StorageBuffer8BitAccess            = feature.Storage8
	StorageBuffer16BitAccess           = feature.Storage16
	UniformAndStorageBuffer8BitAccess  = feature.Uniform8
	UniformAndStorageBuffer16BitAccess = feature.Uniform16
	ShaderSubgroupExtendedTypes        = feature.SubgroupExtendedTypes
)

// ShaderStorageImageWriteWithoutFormat is a feature that only vkfx itself uses. With it, a host's [BGRA8] or [BGR10A2]
// image that has [Storage] usage is written with no copy, if the device can store to its format.
const ShaderStorageImageWriteWithoutFormat = feature.WriteWithoutFormat

// The subgroup operations of compute shaders, beyond the basic ones. They need no enabling.
const (
	SubgroupVote            = feature.SubgroupVote
	SubgroupArithmetic      = feature.SubgroupArithmetic
	SubgroupBallot          = feature.SubgroupBallot
	SubgroupShuffle         = feature.SubgroupShuffle
	SubgroupShuffleRelative = feature.SubgroupShuffleRelative
	SubgroupClustered       = feature.SubgroupClustered
	SubgroupQuad            = feature.SubgroupQuad
)
