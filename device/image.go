package device

import (
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/vk"
)

// An Image is a host's image, from [Device.Wrap]. Its methods Format, Size and Usage describe it.
// Close frees only what Wrap made, which no unfinished work may still use.
type Image = gpu.Image

// Format is an image's texel format. Its values are those of VkFormat, and its method Size gives a texel's bytes.
type Format = pixel.ImageFormat

// Every device can sample and store RGBA8, RGBA16F, RGBA32F and R32F.
const (
	RGBA8   = Format(vk.FormatR8G8B8A8Unorm)
	RGBA16  = Format(vk.FormatR16G16B16A16Unorm)
	RGBA16F = Format(vk.FormatR16G16B16A16Sfloat)
	RGBA32F = Format(vk.FormatR32G32B32A32Sfloat)
	R32F    = Format(vk.FormatR32Sfloat)
)

// The other formats that a host's images may have.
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

// The formats of a video's planes, with [R8], where each is an image of its own.
const (
	RG8  = Format(vk.FormatR8G8Unorm)
	R16  = Format(vk.FormatR16Unorm)
	RG16 = Format(vk.FormatR16G16Unorm)
)

// The multi-planar formats, in which one image holds a whole frame of video.
const (
	NV12      = Format(vk.FormatG8B8R82PLANE420Unorm)
	P010      = Format(vk.FormatG10X6B10X6R10X62PLANE420Unorm3PACK16)
	P012      = Format(vk.FormatG12X4B12X4R12X42PLANE420Unorm3PACK16)
	P016      = Format(vk.FormatG16B16R162PLANE420Unorm)
	YUV420    = Format(vk.FormatG8B8R83PLANE420Unorm)
	YUV422    = Format(vk.FormatG8B8R83PLANE422Unorm)
	YUV444    = Format(vk.FormatG8B8R83PLANE444Unorm)
	YUV420P16 = Format(vk.FormatG16B16R163PLANE420Unorm)
	YUV422P16 = Format(vk.FormatG16B16R163PLANE422Unorm)
	YUV444P16 = Format(vk.FormatG16B16R163PLANE444Unorm)
)

// ImageUsage is what an image was made for. Its bits are those of VkImageUsageFlags.
type ImageUsage = gpu.ImageUsage

// The usages that matter to vkfx. It ignores the others.
const (
	CopySource = gpu.CopySource
	CopyTarget = gpu.CopyTarget
	Sampled    = gpu.Sampled
	Storage    = gpu.Storage
)

// Sampling says how a sampler2D reads an image. Zero is bilinear, where the device can
// filter the format, and clamps to the edge.
type Sampling = gpu.Sampling

// Nearest may be joined to either of the others by |.
const (
	Nearest = gpu.Nearest
	Repeat  = gpu.Repeat // the image tiles the plane
	Mirror  = gpu.Mirror // likewise, with every other copy mirrored
)

// A State is a host's image as the host left it, or as it wants it back:
//
//	Layout ImageLayout
//	Stages PipelineStages
//	Access Access
//
// Stages and Access are the image's last use, or its next. With no stages, the use may
// be any, which is always right and may cost some overlap.
type State = gpu.State

type (
	// ImageLayout is a VkImageLayout. Zero, undefined, gives up the contents.
	ImageLayout = gpu.ImageLayout
	// PipelineStages are VkPipelineStageFlags.
	PipelineStages = gpu.PipelineStages
	// Access is VkAccessFlags.
	Access = gpu.Access
)

const layoutPresent = 1000001002 // VK_IMAGE_LAYOUT_PRESENT_SRC_KHR

// The usual states.
var (
	ColorAttachment = State{
		Layout: ImageLayout(vk.ImageLayoutColorAttachmentOptimal),
		Stages: PipelineStages(vk.PipelineStageColorAttachmentOutputBit),
		Access: Access(vk.AccessColorAttachmentReadBit | vk.AccessColorAttachmentWriteBit),
	}
	DepthAttachment = State{
		Layout: ImageLayout(vk.ImageLayoutDepthStencilAttachmentOptimal),
		Stages: PipelineStages(vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageLateFragmentTestsBit),
		Access: Access(vk.AccessDepthStencilAttachmentReadBit | vk.AccessDepthStencilAttachmentWriteBit),
	}
	ShaderRead = State{Layout: ImageLayout(vk.ImageLayoutShaderReadOnlyOptimal)}
	General    = State{Layout: ImageLayout(vk.ImageLayoutGeneral)}
	Present    = State{Layout: layoutPresent}
)
