package device

import (
	"strconv"

	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// Format is an image's texel format. Its values are those of VkFormat.
type Format int32

// Every device can sample and store RGBA8, RGBA16F, RGBA32F and R32F.
const (
	RGBA8   = Format(vk.FormatR8G8B8A8Unorm)
	RGBA16  = Format(vk.FormatR16G16B16A16Unorm)
	RGBA16F = Format(vk.FormatR16G16B16A16Sfloat)
	RGBA32F = Format(vk.FormatR32G32B32A32Sfloat)
	R32F    = Format(vk.FormatR32Sfloat)
)

type formatInfo struct {
	name      string
	size      int
	qualifier spirv.ImageFormat // 0 where GLSL has none
}

var formats = map[Format]formatInfo{
	RGBA8:   {name: "rgba8", size: 4, qualifier: spirv.RGBA8},
	RGBA16:  {name: "rgba16", size: 8, qualifier: spirv.RGBA16},
	RGBA16F: {name: "rgba16f", size: 8, qualifier: spirv.RGBA16F},
	RGBA32F: {name: "rgba32f", size: 16, qualifier: spirv.RGBA32F},
	R32F:    {name: "r32f", size: 4, qualifier: spirv.R32F},
}

func (f Format) String() string {
	if info, ok := formats[f]; ok {
		return info.name
	}
	return "VkFormat " + strconv.Itoa(int(f))
}

// Size is the bytes in a texel, or 0 for a format that vkfx does not know.
func (f Format) Size() int { return formats[f].size }

// Support is what a device can do with a format.
type Support struct {
	Sample bool // read it in a shader
	Filter bool // read it through a bilinear sampler
	Store  bool // write it in a shader
}

// Supports reports what the device can do with optimally tiled images of f.
func (d *Device) Supports(f Format) Support {
	if d.usable() != nil || f.Size() == 0 {
		return Support{}
	}
	var p vk.FormatProperties
	d.api.GetPhysicalDeviceFormatProperties(d.adapter, vk.Format(f), &p)
	return Support{
		Sample: p.OptimalTilingFeatures&vk.FormatFeatureSampledImageBit != 0,
		Filter: p.OptimalTilingFeatures&vk.FormatFeatureSampledImageFilterLinearBit != 0,
		Store:  p.OptimalTilingFeatures&vk.FormatFeatureStorageImageBit != 0 && formats[f].qualifier != 0,
	}
}
