package device

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/internal/vk"
)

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

// borrowed is the state of an image that dispatches and copies are using.
func borrowed() State {
	stages, reads, writes := (Compute | Transfer).masks()
	return State{General.Layout, PipelineStages(stages), Access(reads&^vk.AccessUniformReadBit | writes)}
}

// Borrow records one barrier that takes the images from their states before into
// the general layout, for dispatches and copies.
func (c *Commands) Borrow(loans []Loan) {
	c.changes = c.changes[:0]
	for _, loan := range loans {
		c.changes = append(c.changes, Loan{loan.Image, loan.Before, borrowed()})
	}
	c.change(c.changes...)
}

// Return records one barrier that leaves borrowed images in their states after.
func (c *Commands) Return(loans []Loan) {
	c.changes = c.changes[:0]
	for _, loan := range loans {
		c.changes = append(c.changes, Loan{loan.Image, borrowed(), loan.After})
	}
	c.change(c.changes...)
}

// change records one barrier that takes each image from Before to After.
func (c *Commands) change(changes ...Loan) {
	var allFrom, allTo vk.PipelineStageFlags
	c.imageBarriers = c.imageBarriers[:0]
	for _, change := range changes {
		if !c.ok(change.Image.check(c.dev)) {
			return
		}
		from, fromAccess := change.Before.masks()
		to, toAccess := change.After.masks()
		allFrom, allTo = allFrom|from, allTo|to
		c.imageBarriers = append(c.imageBarriers, vk.ImageMemoryBarrier{
			SType: vk.StructureTypeImageMemoryBarrier, SrcAccessMask: fromAccess, DstAccessMask: toAccess,
			OldLayout: vk.ImageLayout(change.Before.Layout), NewLayout: vk.ImageLayout(change.After.Layout),
			SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
			Image: change.Image.handle, SubresourceRange: change.Image.part(),
		})
	}
	if len(changes) > 0 {
		c.dev.api.CmdPipelineBarrier(c.handle, allFrom, allTo, 0, 0, nil, 0, nil, uint32(len(changes)), &c.imageBarriers[0])
	}
}

// CopyImage copies the bits of an image to another of the same size, whose texels
// are as large. It waits for earlier dispatches and copies, later ones wait for it,
// and it leaves both images in the general layout.
func (c *Commands) CopyImage(dst, src *Image) {
	if c.ok(src.check(c.dev)) {
		c.CopyRect(dst, src, image.Rectangle{Max: src.size})
	}
}

// CopyRect is CopyImage for a part, to the same place. Unless that is the whole, dst keeps the
// rest, and so must already be in the general layout.
func (c *Commands) CopyRect(dst, src *Image, r image.Rectangle) {
	if !c.ok(dst.check(c.dev), src.check(c.dev)) {
		return
	}
	whole := image.Rectangle{Max: src.size}
	if r.Empty() || !r.In(whole) || dst.size != src.size || dst.format.Size() != src.format.Size() || dst.usage&CopyTarget == 0 || src.usage&CopySource == 0 {
		c.err = fmt.Errorf("image %q cannot be copied to %q", src.name, dst.name)
		return
	}
	corner := vk.Offset3D{X: int32(r.Min.X), Y: int32(r.Min.Y)}
	c.imageCopy = vk.ImageCopy{SrcSubresource: src.layers(), SrcOffset: corner, DstSubresource: dst.layers(), DstOffset: corner, Extent: extent(r.Size())}
	from := State{ImageLayout(vk.ImageLayoutTransferSrcOptimal), PipelineStages(vk.PipelineStageTransferBit), Access(vk.AccessTransferReadBit)}
	to := State{ImageLayout(vk.ImageLayoutTransferDstOptimal), from.Stages, Access(vk.AccessTransferWriteBit)}
	own, before := borrowed(), borrowed()
	if r == whole {
		before.Layout = 0
	}
	c.change(Loan{src, own, from}, Loan{dst, before, to})
	c.dev.api.CmdCopyImage(c.handle, src.handle, vk.ImageLayoutTransferSrcOptimal, dst.handle, vk.ImageLayoutTransferDstOptimal, 1, &c.imageCopy)
	c.change(Loan{src, from, own}, Loan{dst, to, own})
}
