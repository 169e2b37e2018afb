package device

import "github.com/vkfx/vkfx/internal/vk"

// A State is a host's image as the host left it, or as it wants it back.
type State struct {
	Layout ImageLayout
	// Stages and Access are the image's last use, or its next. With no stages,
	// the use may be any, which is always right and may cost some overlap.
	Stages PipelineStages
	Access Access
}

type (
	// ImageLayout is a VkImageLayout. Zero, undefined, gives up the contents.
	ImageLayout int32
	// PipelineStages are VkPipelineStageFlags.
	PipelineStages uint32
	// Access is VkAccessFlags.
	Access uint32
)

const layoutPresent = 1000001002 // VK_IMAGE_LAYOUT_PRESENT_SRC_KHR

// The usual states.
var (
	ColorAttachment = State{
		ImageLayout(vk.ImageLayoutColorAttachmentOptimal), PipelineStages(vk.PipelineStageColorAttachmentOutputBit),
		Access(vk.AccessColorAttachmentReadBit | vk.AccessColorAttachmentWriteBit),
	}
	DepthAttachment = State{
		ImageLayout(vk.ImageLayoutDepthStencilAttachmentOptimal), PipelineStages(vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageLateFragmentTestsBit),
		Access(vk.AccessDepthStencilAttachmentReadBit | vk.AccessDepthStencilAttachmentWriteBit),
	}
	ShaderRead = State{Layout: ImageLayout(vk.ImageLayoutShaderReadOnlyOptimal)}
	General    = State{Layout: ImageLayout(vk.ImageLayoutGeneral)}
	Present    = State{Layout: layoutPresent}
)

func (s State) masks() (vk.PipelineStageFlags, vk.AccessFlags) {
	if s.Stages == 0 {
		return vk.PipelineStageAllCommandsBit, vk.AccessMemoryReadBit | vk.AccessMemoryWriteBit
	}
	return vk.PipelineStageFlags(s.Stages), vk.AccessFlags(s.Access)
}

// A Loan is a host's image, lent for one recording.
type Loan struct {
	Image         *Image
	Before, After State
}

// Borrow records one barrier that takes the images from their states before into
// the general layout, for dispatches and copies.
func (c *Commands) Borrow(loans []Loan) { c.handOver(loans, false) }

// Return records one barrier that leaves borrowed images in their states after.
func (c *Commands) Return(loans []Loan) { c.handOver(loans, true) }

func (c *Commands) handOver(loans []Loan, back bool) {
	stages, reads, writes := (Compute | Transfer).masks()
	own := State{General.Layout, PipelineStages(stages), Access(reads&^vk.AccessUniformReadBit | writes)}
	var allFrom, allTo vk.PipelineStageFlags
	c.imageBarriers = c.imageBarriers[:0]
	for _, loan := range loans {
		if !c.ok(loan.Image.check(c.dev)) {
			return
		}
		before, after := loan.Before, own
		if back {
			before, after = own, loan.After
		}
		from, fromAccess := before.masks()
		to, toAccess := after.masks()
		allFrom, allTo = allFrom|from, allTo|to
		c.imageBarriers = append(c.imageBarriers, vk.ImageMemoryBarrier{
			SType: vk.StructureTypeImageMemoryBarrier, SrcAccessMask: fromAccess, DstAccessMask: toAccess,
			OldLayout: vk.ImageLayout(before.Layout), NewLayout: vk.ImageLayout(after.Layout),
			SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
			Image: loan.Image.handle, SubresourceRange: loan.Image.format.whole(),
		})
	}
	if len(loans) > 0 {
		c.dev.api.CmdPipelineBarrier(c.handle, allFrom, allTo, 0, 0, nil, 0, nil, uint32(len(loans)), &c.imageBarriers[0])
	}
}
