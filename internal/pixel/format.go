package pixel

import (
	"image"
	"strconv"

	"github.com/vkfx/vkfx/internal/vk"
)

// Format is the arrangement of a frame's samples in the CPU's memory. Samples wider than a byte are little-endian.
type Format uint8

// The formats. All but Gray32F can be colour. Any can be depth or a mask, which are read from red.
const (
	RGBA8 Format = iota
	BGRA8
	RGB8
	RGBA16
	RGBA16F
	RGBA32F
	Gray32F
	Gray   // a luma plane alone
	YUV420 // three planes, with chroma halved on both axes
	YUV422 // three planes, with chroma halved across
	YUV444
	NV12 // as YUV420, with U and V interleaved in one plane
	P010 // as NV12, with each sample in the high bits of 16
)

// ImageFormat is the texel format of an image on a device. Its values are those of VkFormat.
type ImageFormat int32

// A FormatInfo is all that is known of a format, which frames, images or both may have.
type FormatInfo struct {
	Name     string
	Bits     int // in a sample; a YUV frame's layout may state its own
	Channels int

	Float, YUV     bool
	BlueFirst      bool
	SRGB           bool // the sampler decodes it to linear light
	Packed         bool // its channels are bit fields of one word
	Depth, Stencil bool
	HighBits       bool // samples with fewer than 16 bits are padded below, and not above
	MultiPlanar    bool // one image holds all the planes of Frame; TexelBytes are luma's
	PlaneOnly      bool // an image can only be a plane of a video

	// Frame is the format of a frame. For a format that only images have, it is the one that a shader's reads are like.
	Frame     Format
	Steps     [3]int      // the samples of a pixel in each plane, or zero if no frame has the format
	Shift     image.Point // 1 along an axis where chroma is halved
	frameName string      // where that differs from the image's

	Vulkan     vk.Format // or zero if no image has the format
	TexelBytes int
	Qualifier  uint32 // SPIR-V's Image Format, or 0 if shaders cannot store it
}

var formats = []FormatInfo{
	{Name: "rgba8", Bits: 8, Channels: 4, Frame: RGBA8, Steps: [3]int{4},
		Vulkan: vk.FormatR8G8B8A8Unorm, TexelBytes: 4, Qualifier: 4},
	{Name: "bgra8", Bits: 8, Channels: 4, BlueFirst: true, Frame: BGRA8, Steps: [3]int{4},
		Vulkan: vk.FormatB8G8R8A8Unorm, TexelBytes: 4},
	{Name: "rgba16", Bits: 16, Channels: 4, Frame: RGBA16, Steps: [3]int{4},
		Vulkan: vk.FormatR16G16B16A16Unorm, TexelBytes: 8, Qualifier: 10},
	{Name: "rgba16f", Bits: 16, Channels: 4, Float: true, Frame: RGBA16F, Steps: [3]int{4},
		Vulkan: vk.FormatR16G16B16A16Sfloat, TexelBytes: 8, Qualifier: 2},
	{Name: "rgba32f", Bits: 32, Channels: 4, Float: true, Frame: RGBA32F, Steps: [3]int{4},
		Vulkan: vk.FormatR32G32B32A32Sfloat, TexelBytes: 16, Qualifier: 1},
	{Name: "r32f", Bits: 32, Channels: 1, Float: true, Frame: Gray32F, Steps: [3]int{1}, frameName: "gray32f",
		Vulkan: vk.FormatR32Sfloat, TexelBytes: 4, Qualifier: 3},

	// Only frames have these. On a device they stay in buffers.
	{Name: "rgb8", Bits: 8, Channels: 3, Frame: RGB8, Steps: [3]int{3}},
	{Name: "gray", YUV: true, Channels: 1, Frame: Gray, Steps: [3]int{1}},
	{Name: "yuv420", YUV: true, Channels: 3, Frame: YUV420, Steps: [3]int{1, 1, 1}, Shift: image.Pt(1, 1)},
	{Name: "yuv422", YUV: true, Channels: 3, Frame: YUV422, Steps: [3]int{1, 1, 1}, Shift: image.Pt(1, 0)},
	{Name: "yuv444", YUV: true, Channels: 3, Frame: YUV444, Steps: [3]int{1, 1, 1}},
	{Name: "nv12", YUV: true, Channels: 3, Frame: NV12, Steps: [3]int{1, 2}, Shift: image.Pt(1, 1)},
	{Name: "p010", YUV: true, Bits: 10, HighBits: true, Channels: 3, Frame: P010, Steps: [3]int{1, 2}, Shift: image.Pt(1, 1)},

	// Only images have these.
	{Name: "rgba8 srgb", Bits: 8, Channels: 4, SRGB: true, Frame: RGBA8, Vulkan: vk.FormatR8G8B8A8Srgb, TexelBytes: 4},
	{Name: "bgra8 srgb", Bits: 8, Channels: 4, SRGB: true, BlueFirst: true, Frame: BGRA8,
		Vulkan: vk.FormatB8G8R8A8Srgb, TexelBytes: 4},
	{Name: "rgb10a2", Bits: 10, Channels: 4, Packed: true, Frame: RGBA8,
		Vulkan: vk.FormatA2B10G10R10UnormPACK32, TexelBytes: 4, Qualifier: 11},
	{Name: "bgr10a2", Bits: 10, Channels: 4, Packed: true, BlueFirst: true, Frame: RGBA8,
		Vulkan: vk.FormatA2R10G10B10UnormPACK32, TexelBytes: 4},
	{Name: "b10g11r11f", Bits: 11, Channels: 3, Float: true, Packed: true, Frame: RGBA16F,
		Vulkan: vk.FormatB10G11R11UfloatPACK32, TexelBytes: 4, Qualifier: 8},
	{Name: "r8", Bits: 8, Channels: 1, Frame: Gray32F, Vulkan: vk.FormatR8Unorm, TexelBytes: 1, Qualifier: 15},
	{Name: "r16f", Bits: 16, Channels: 1, Float: true, Frame: Gray32F, Vulkan: vk.FormatR16Sfloat, TexelBytes: 2, Qualifier: 9},
	{Name: "rg16f", Bits: 16, Channels: 2, Float: true, Frame: RGBA16F, Vulkan: vk.FormatR16G16Sfloat, TexelBytes: 4, Qualifier: 7},
	{Name: "rg32f", Bits: 32, Channels: 2, Float: true, Frame: RGBA32F, Vulkan: vk.FormatR32G32Sfloat, TexelBytes: 8, Qualifier: 6},
	{Name: "d16", Depth: true, Frame: Gray32F, Vulkan: vk.FormatD16Unorm, TexelBytes: 2},
	{Name: "d24", Depth: true, Frame: Gray32F, Vulkan: vk.FormatX8D24UnormPACK32, TexelBytes: 4},
	{Name: "d32f", Depth: true, Frame: Gray32F, Vulkan: vk.FormatD32Sfloat, TexelBytes: 4},
	{Name: "d16s8", Depth: true, Stencil: true, Frame: Gray32F, Vulkan: vk.FormatD16UnormS8Uint, TexelBytes: 4},
	{Name: "d24s8", Depth: true, Stencil: true, Frame: Gray32F, Vulkan: vk.FormatD24UnormS8Uint, TexelBytes: 4},
	{Name: "d32fs8", Depth: true, Stencil: true, Frame: Gray32F, Vulkan: vk.FormatD32SfloatS8Uint, TexelBytes: 8},

	// A video's images, which are only copied. Those with no Bits do not tell how many of their 16 are used.
	{Name: "rg8", Bits: 8, Channels: 2, PlaneOnly: true, Vulkan: vk.FormatR8G8Unorm, TexelBytes: 2},
	{Name: "r16", Channels: 1, PlaneOnly: true, Vulkan: vk.FormatR16Unorm, TexelBytes: 2},
	{Name: "rg16", Channels: 2, PlaneOnly: true, Vulkan: vk.FormatR16G16Unorm, TexelBytes: 4},
	{Name: "nv12", Bits: 8, MultiPlanar: true, Frame: NV12, Vulkan: vk.FormatG8B8R82PLANE420Unorm, TexelBytes: 1},
	{Name: "p010", Bits: 10, MultiPlanar: true, Frame: P010, Vulkan: vk.FormatG10X6B10X6R10X62PLANE420Unorm3PACK16, TexelBytes: 2},
	{Name: "p012", Bits: 12, MultiPlanar: true, Frame: P010, Vulkan: vk.FormatG12X4B12X4R12X42PLANE420Unorm3PACK16, TexelBytes: 2},
	{Name: "p016", MultiPlanar: true, Frame: P010, Vulkan: vk.FormatG16B16R162PLANE420Unorm, TexelBytes: 2},
	{Name: "yuv420p", Bits: 8, MultiPlanar: true, Frame: YUV420, Vulkan: vk.FormatG8B8R83PLANE420Unorm, TexelBytes: 1},
	{Name: "yuv422p", Bits: 8, MultiPlanar: true, Frame: YUV422, Vulkan: vk.FormatG8B8R83PLANE422Unorm, TexelBytes: 1},
	{Name: "yuv444p", Bits: 8, MultiPlanar: true, Frame: YUV444, Vulkan: vk.FormatG8B8R83PLANE444Unorm, TexelBytes: 1},
	{Name: "yuv420p16", MultiPlanar: true, Frame: YUV420, Vulkan: vk.FormatG16B16R163PLANE420Unorm, TexelBytes: 2},
	{Name: "yuv422p16", MultiPlanar: true, Frame: YUV422, Vulkan: vk.FormatG16B16R163PLANE422Unorm, TexelBytes: 2},
	{Name: "yuv444p16", MultiPlanar: true, Frame: YUV444, Vulkan: vk.FormatG16B16R163PLANE444Unorm, TexelBytes: 2},
}

var unknownFormat = &FormatInfo{Name: "unknown"}

func findFormat(matches func(*FormatInfo) bool) *FormatInfo {
	for i := range formats {
		if matches(&formats[i]) {
			return &formats[i]
		}
	}
	return unknownFormat
}

// Describe returns the table's row for a frame's format, or one of zeroes. Do not change it.
func Describe(f Format) *FormatInfo {
	return findFormat(func(i *FormatInfo) bool { return i.Frame == f && i.Steps[0] > 0 })
}

// DescribeImage is [Describe] for an image's format.
func DescribeImage(f ImageFormat) *FormatInfo {
	return findFormat(func(i *FormatInfo) bool { return i.Image() == f && f != 0 })
}

// otherQualifier stands for a format qualifier that the table lacks.
const otherQualifier ImageFormat = -1

// OfQualifier returns the format that a storage image's qualifier names, or 0 for none.
func OfQualifier(qualifier uint32) ImageFormat {
	if qualifier == 0 {
		return 0
	}
	if info := findFormat(func(i *FormatInfo) bool { return i.Qualifier == qualifier }); info != unknownFormat {
		return info.Image()
	}
	return otherQualifier
}

// DataFormat returns the format of signed data with one, two or four channels of 16 or 32 bits.
func DataFormat(channels, bits int) ImageFormat {
	return findFormat(func(i *FormatInfo) bool { return i.IsData() && i.Channels == channels && i.Bits == bits }).Image()
}

func (f Format) String() string {
	info := Describe(f)
	if info.frameName != "" {
		return info.frameName
	}
	return info.Name
}

func (f ImageFormat) String() string {
	if info := DescribeImage(f); info != unknownFormat {
		return info.Name
	}
	return "VkFormat " + strconv.Itoa(int(f))
}

// Size is the bytes in a texel, or 0 for a format that vkfx does not know.
func (f ImageFormat) Size() int { return DescribeImage(f).TexelBytes }

// Image returns the format as an image's, or 0.
func (i *FormatInfo) Image() ImageFormat { return ImageFormat(i.Vulkan) }

// HasAlpha reports whether the format has a fourth channel.
func (i *FormatInfo) HasAlpha() bool { return i.Channels == 4 }

// IsData reports whether a node may write signed data in the format.
func (i *FormatInfo) IsData() bool { return i.Float && !i.Packed }

// IsHalf reports whether the format's samples are 16-bit floats.
func (i *FormatInfo) IsHalf() bool { return i.Float && i.Bits == 16 }

// Storage returns the format of a storage image that holds this one's bytes, or 0 if there is none.
func (i *FormatInfo) Storage() ImageFormat {
	switch {
	case i.Qualifier != 0 && !i.Packed:
		return i.Image()
	case i.TexelBytes == 4 && !i.Depth:
		return ImageFormat(vk.FormatR8G8B8A8Unorm)
	}
	return 0
}
