package device

import (
	"cmp"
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

// The further formats that a host's images may have.
const (
	BGRA8      = Format(vk.FormatB8G8R8A8Unorm)
	RGBA8SRGB  = Format(vk.FormatR8G8B8A8Srgb)
	BGRA8SRGB  = Format(vk.FormatB8G8R8A8Srgb)
	RGB10A2    = Format(vk.FormatA2B10G10R10UnormPACK32)
	BGR10A2    = Format(vk.FormatA2R10G10B10UnormPACK32)
	B10G11R11F = Format(vk.FormatB10G11R11UfloatPACK32)
	R8         = Format(vk.FormatR8Unorm)
	R16F       = Format(vk.FormatR16Sfloat)
	RG16F      = Format(vk.FormatR16G16Sfloat)
	RG32F      = Format(vk.FormatR32G32Sfloat)
	D16        = Format(vk.FormatD16Unorm)
	D24        = Format(vk.FormatX8D24UnormPACK32)
	D32F       = Format(vk.FormatD32Sfloat)
	D16S8      = Format(vk.FormatD16UnormS8Uint)
	D24S8      = Format(vk.FormatD24UnormS8Uint)
	D32FS8     = Format(vk.FormatD32SfloatS8Uint)
)

type formatInfo struct {
	name      string
	size      int
	qualifier spirv.ImageFormat   // 0 where GLSL has none
	aspects   vk.ImageAspectFlags // 0 for colour
}

const depthAndStencil = vk.ImageAspectDepthBit | vk.ImageAspectStencilBit

var formats = map[Format]formatInfo{
	RGBA8:   {name: "rgba8", size: 4, qualifier: spirv.RGBA8},
	RGBA16:  {name: "rgba16", size: 8, qualifier: spirv.RGBA16},
	RGBA16F: {name: "rgba16f", size: 8, qualifier: spirv.RGBA16F},
	RGBA32F: {name: "rgba32f", size: 16, qualifier: spirv.RGBA32F},
	R32F:    {name: "r32f", size: 4, qualifier: spirv.R32F},

	BGRA8:      {name: "bgra8", size: 4},
	RGBA8SRGB:  {name: "rgba8 srgb", size: 4},
	BGRA8SRGB:  {name: "bgra8 srgb", size: 4},
	RGB10A2:    {name: "rgb10a2", size: 4, qualifier: spirv.RGB10A2},
	BGR10A2:    {name: "bgr10a2", size: 4},
	B10G11R11F: {name: "b10g11r11f", size: 4, qualifier: spirv.R11G11B10F},
	R8:         {name: "r8", size: 1},
	R16F:       {name: "r16f", size: 2, qualifier: spirv.R16F},
	RG16F:      {name: "rg16f", size: 4, qualifier: spirv.RG16F},
	RG32F:      {name: "rg32f", size: 8, qualifier: spirv.RG32F},
	D16:        {name: "d16", size: 2, aspects: vk.ImageAspectDepthBit},
	D24:        {name: "d24", size: 4, aspects: vk.ImageAspectDepthBit},
	D32F:       {name: "d32f", size: 4, aspects: vk.ImageAspectDepthBit},
	D16S8:      {name: "d16s8", size: 4, aspects: depthAndStencil},
	D24S8:      {name: "d24s8", size: 4, aspects: depthAndStencil},
	D32FS8:     {name: "d32fs8", size: 8, aspects: depthAndStencil},
}

func (f Format) String() string {
	if info, ok := formats[f]; ok {
		return info.name
	}
	return "VkFormat " + strconv.Itoa(int(f))
}

// Size is the bytes in a texel, or 0 for a format that vkfx does not know.
func (f Format) Size() int { return formats[f].size }

// whole is all of an image, as a barrier must name it.
func (f Format) whole() vk.ImageSubresourceRange {
	return vk.ImageSubresourceRange{AspectMask: cmp.Or(formats[f].aspects, vk.ImageAspectColorBit), LevelCount: 1, LayerCount: 1}
}

// read is the one aspect that is sampled or copied.
func (f Format) read() vk.ImageAspectFlags { return f.whole().AspectMask &^ vk.ImageAspectStencilBit }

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
