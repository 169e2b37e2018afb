package gpu

import (
	"fmt"
	"image"
	"slices"
	"unsafe"

	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/vk"
)

// An Image has one level and one layer, and two dimensions unless it is a volume. Commands
// expect it in the general layout: see [Commands.Barrier]. A host's may be sampled in another: see [Transition].
type Image struct {
	object
	name         string
	format       Format
	size         image.Point
	depth        int // of a volume, or 0
	usage        ImageUsage
	wrapped      bool // the handle is the host's
	shared       bool // by all the queues
	handle       vk.Image
	level, layer uint32 // of a host's
	view         vk.ImageView
	forced       Sampling // Nearest, if the device cannot filter it
	memory       allocation
}

// ImageUsage is what an image was made for. Its bits are those of
// VkImageUsageFlags, and the others among those are ignored.
type ImageUsage uint32

// The usages that matter to vkfx.
const (
	CopySource = ImageUsage(vk.ImageUsageTransferSrcBit)
	CopyTarget = ImageUsage(vk.ImageUsageTransferDstBit)
	Sampled    = ImageUsage(vk.ImageUsageSampledBit)
	Storage    = ImageUsage(vk.ImageUsageStorageBit)
)

// usageOf keeps those of the usages that the device has for a format.
func (d *Device) usageOf(f Format, usage ImageUsage) ImageUsage {
	kept := CopySource | CopyTarget
	if info := pixel.DescribeImage(f); info.MultiPlanar || info.PlaneOnly {
		return usage & kept
	}
	s := d.Supports(f)
	if s.Sample {
		kept |= Sampled
	}
	if s.Store {
		kept |= Storage
	}
	return usage & kept
}

// NewImage makes an image that can be sampled, copied and, if its format allows,
// stored to. The name shows in errors and validation messages.
func (d *Device) NewImage(name string, format Format, size image.Point) (*Image, error) {
	return d.newImage(&Image{name: name, format: format, size: size})
}

// NewSharedImage is NewImage for one that any [Queue] may use, which some devices cannot compress.
func (d *Device) NewSharedImage(name string, format Format, size image.Point) (*Image, error) {
	return d.newImage(&Image{name: name, format: format, size: size, shared: true})
}

// NewVolume makes a three-dimensional image, which can only be sampled and uploaded to. Every device takes 256 texels a side.
func (d *Device) NewVolume(name string, format Format, size image.Point, depth int) (*Image, error) {
	return d.newImage(&Image{name: name, format: format, size: size, depth: depth})
}

func (d *Device) newImage(img *Image) (*Image, error) {
	if err := d.create(&img.object, img.build, img.release); err != nil {
		return nil, fmt.Errorf("image %q (%dx%d %v): %w", img.name, img.size.X, img.size.Y, img.format, err)
	}
	return img, nil
}

// Wrap makes a view of one level and one layer of a host's image. size is that level's.
func (d *Device) Wrap(name string, h vk.Image, f Format, size image.Point, u ImageUsage, level, layer uint32) (*Image, error) {
	img := &Image{name: name, format: f, size: size, usage: d.usageOf(f, u), wrapped: true, handle: h, level: level, layer: layer}
	return img, d.create(&img.object, img.buildView, img.release)
}

func (img *Image) build() (err error) {
	d := img.dev
	side := int(d.Properties.Limits.MaxImageDimension2D)
	if min(img.size.X, img.size.Y) < 1 || max(img.size.X, img.size.Y) > side {
		return fmt.Errorf("the size is %w, which takes 1 to %d pixels a side", ErrUnsupported, side)
	}
	if img.usage = d.usageOf(img.format, ^ImageUsage(0)); img.usage&Sampled == 0 {
		return fmt.Errorf("the format is %w", ErrUnsupported)
	}
	if err := d.fits(uint64(img.size.X * img.size.Y * img.format.Size())); err != nil {
		return err
	}
	info := vk.ImageCreateInfo{
		SType: vk.StructureTypeImageCreateInfo, ImageType: vk.ImageType2D, Format: vk.Format(img.format),
		Extent: extent(img.size), MipLevels: 1, ArrayLayers: 1, Samples: vk.SampleCount1Bit,
		Usage: vk.ImageUsageFlags(img.usage),
	}
	if img.depth > 0 {
		img.usage = Sampled | CopyTarget
		info.ImageType, info.Extent.Depth, info.Usage = vk.ImageType3D, uint32(img.depth), vk.ImageUsageFlags(img.usage)
	}
	if img.shared {
		info.SharingMode, info.QueueFamilyIndexCount, info.PQueueFamilyIndices = d.sharing()
	}
	if err := d.api.CreateImage(d.handle, &info, &img.handle); err != nil {
		return d.check(err)
	}
	if img.memory, err = d.provide(0, img.handle, Local); err != nil {
		return err
	}
	if err := d.label(vk.ObjectTypeImage, uintptr(img.handle), img.name); err != nil {
		return err
	}
	return img.buildView()
}

func (img *Image) buildView() error {
	d := img.dev
	if !d.Supports(img.format).Filter {
		img.forced = Nearest
	}
	part := img.part()
	part.AspectMask = readAspect(img.format)
	usage := vk.ImageViewUsageCreateInfo{
		SType: vk.StructureTypeImageViewUsageCreateInfo, Usage: vk.ImageUsageFlags(img.usage & (Sampled | Storage)),
	}
	if usage.Usage == 0 {
		return nil
	}
	viewType := vk.ImageViewType2D
	if img.depth > 0 {
		viewType = vk.ImageViewType3D
	}
	return d.check(d.api.CreateImageView(d.handle, &vk.ImageViewCreateInfo{
		SType: vk.StructureTypeImageViewCreateInfo, Image: img.handle, ViewType: viewType,
		Format: vk.Format(img.format), SubresourceRange: part, PNext: unsafe.Pointer(&usage),
	}, &img.view))
}

func (img *Image) release() {
	d := img.dev
	d.api.DestroyImageView(d.handle, img.view)
	if !img.wrapped {
		d.api.DestroyImage(d.handle, img.handle)
		d.free(img.memory)
	}
}

// part is what barriers and views cover.
func (img *Image) part() vk.ImageSubresourceRange {
	part := vk.ImageSubresourceRange{
		AspectMask: readAspect(img.format), BaseMipLevel: img.level, LevelCount: 1, BaseArrayLayer: img.layer, LayerCount: 1,
	}
	if pixel.DescribeImage(img.format).Stencil {
		part.AspectMask |= vk.ImageAspectStencilBit
	}
	return part
}

// layers is what copies cover.
func (img *Image) layers() vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{
		AspectMask: readAspect(img.format), MipLevel: img.level, BaseArrayLayer: img.layer, LayerCount: 1,
	}
}

// Format returns the image's format.
func (img *Image) Format() pixel.ImageFormat { return img.format }

// Size returns the image's width and height.
func (img *Image) Size() image.Point { return img.size }

// Usage returns what vkfx can do with the image on its device.
func (img *Image) Usage() ImageUsage { return img.usage }

// Close frees the image, which no unfinished work may still use. Of a host's
// image it frees only what [Device.Wrap] made.
func (img *Image) Close() {
	if img != nil {
		img.close()
	}
}

func extent(size image.Point) vk.Extent3D {
	return vk.Extent3D{Width: uint32(size.X), Height: uint32(size.Y), Depth: 1}
}

// Format is an image's texel format. Its values are those of VkFormat.
type Format = pixel.ImageFormat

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
	hasQualifier := pixel.DescribeImage(f).Qualifier != 0
	return Support{
		Sample: p.OptimalTilingFeatures&vk.FormatFeatureSampledImageBit != 0,
		Filter: p.OptimalTilingFeatures&vk.FormatFeatureSampledImageFilterLinearBit != 0,
		Store:  p.OptimalTilingFeatures&vk.FormatFeatureStorageImageBit != 0 && (hasQualifier || d.storesWithoutFormat(f)),
	}
}

// storesWithoutFormat reports whether shaders can store to a format with blue first, for which SPIR-V has no qualifier.
// The device's feature covers only formats that have one, so the format must say so too.
func (d *Device) storesWithoutFormat(f Format) bool {
	info := pixel.DescribeImage(f)
	canSay := d.Properties.ApiVersion >= vk.Version13 || slices.Contains(d.extensions, "VK_KHR_format_feature_flags2")
	if !info.BlueFirst || info.SRGB || d.Features&feature.WriteWithoutFormat == 0 || !canSay {
		return false
	}
	more := vk.FormatProperties3{SType: vk.StructureTypeFormatProperties3}
	d.api.GetPhysicalDeviceFormatProperties2(d.Physical, vk.Format(f), &vk.FormatProperties2{
		SType: vk.StructureTypeFormatProperties2, PNext: unsafe.Pointer(&more),
	})
	return more.OptimalTilingFeatures&vk.FormatFeature2StorageWriteWithoutFormatBit != 0
}
