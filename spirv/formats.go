package spirv

import (
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/vk"
)

// ImageFormat is the format of a storage image. It is the same type as device.Format, whose values are VkFormat's.
type ImageFormat = pixel.ImageFormat

// The formats that a node's signed data may have.
const (
	R16F    = ImageFormat(vk.FormatR16Sfloat)
	RG16F   = ImageFormat(vk.FormatR16G16Sfloat)
	RGBA16F = ImageFormat(vk.FormatR16G16B16A16Sfloat)
	R32F    = ImageFormat(vk.FormatR32Sfloat)
	RG32F   = ImageFormat(vk.FormatR32G32Sfloat)
	RGBA32F = ImageFormat(vk.FormatR32G32B32A32Sfloat)
)
