package gpu

import (
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/vk"
)

// Format is an image's texel format. Its values are those of VkFormat.
type Format = pixel.ImageFormat

// wholeOf is all of an image, as a barrier must name it.
func wholeOf(f Format) vk.ImageSubresourceRange {
	whole := vk.ImageSubresourceRange{AspectMask: readAspect(f), LevelCount: 1, LayerCount: 1}
	if pixel.DescribeImage(f).Stencil {
		whole.AspectMask |= vk.ImageAspectStencilBit
	}
	return whole
}

// readAspect is the one aspect that is sampled or copied.
func readAspect(f Format) vk.ImageAspectFlags {
	if pixel.DescribeImage(f).Depth {
		return vk.ImageAspectDepthBit
	}
	return vk.ImageAspectColorBit
}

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
	d.api.GetPhysicalDeviceFormatProperties(d.Physical, vk.Format(f), &p)
	return Support{
		Sample: p.OptimalTilingFeatures&vk.FormatFeatureSampledImageBit != 0,
		Filter: p.OptimalTilingFeatures&vk.FormatFeatureSampledImageFilterLinearBit != 0,
		Store:  p.OptimalTilingFeatures&vk.FormatFeatureStorageImageBit != 0 && pixel.DescribeImage(f).Qualifier != 0,
	}
}
