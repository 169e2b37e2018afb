package gpu

import (
	"cmp"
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

func (s State) masks() (vk.PipelineStageFlags, vk.AccessFlags) {
	if s.Stages == 0 {
		return vk.PipelineStageAllCommandsBit, vk.AccessMemoryReadBit | vk.AccessMemoryWriteBit
	}
	return vk.PipelineStageFlags(s.Stages), vk.AccessFlags(s.Access)
}

// A Transition is the states that a host's image has before and after one recording.
type Transition struct {
	Image         *Image
	Before, After State
	// OnlySampled says that the recording neither writes nor copies the image. It then keeps out of
	// the general layout, for which some GPUs must decompress it.
	OnlySampled bool
}

func (l ImageLayout) isReadOnly() bool {
	switch vk.ImageLayout(l) {
	case vk.ImageLayoutShaderReadOnlyOptimal, vk.ImageLayoutReadOnlyOptimal, vk.ImageLayoutDepthStencilReadOnlyOptimal,
		vk.ImageLayoutDepthReadOnlyOptimal, vk.ImageLayoutDepthReadOnlyStencilAttachmentOptimal:
		return true
	default:
		return false
	}
}

// During is the image's state between [Commands.Acquire] and [Commands.Release].
func (t Transition) During() State {
	if !t.OnlySampled {
		return inUse()
	}
	s := State{
		ImageLayout(vk.ImageLayoutShaderReadOnlyOptimal), PipelineStages(vk.PipelineStageComputeShaderBit),
		Access(vk.AccessShaderReadBit),
	}
	// A layout that the image has anyway saves a transition.
	if t.Before.Layout.isReadOnly() || t.Before.Layout == generalLayout {
		s.Layout = t.Before.Layout
	} else if t.After.Layout.isReadOnly() {
		s.Layout = t.After.Layout
	}
	return s
}

const generalLayout = ImageLayout(vk.ImageLayoutGeneral)

// A stateChange is one image's part of a barrier.
type stateChange struct {
	image    *Image
	from, to State
}

// inUse is the state of an image that dispatches and copies are using.
func inUse() State {
	stages, reads, writes := (Compute | Transfer).masks()
	return State{generalLayout, PipelineStages(stages), Access(reads&^vk.AccessUniformReadBit | writes)}
}

const copyStage = PipelineStages(vk.PipelineStageTransferBit)

// The states of the two sides of a copy.
var (
	copySource = State{ImageLayout(vk.ImageLayoutTransferSrcOptimal), copyStage, Access(vk.AccessTransferReadBit)}
	copyTarget = State{ImageLayout(vk.ImageLayoutTransferDstOptimal), copyStage, Access(vk.AccessTransferWriteBit)}
)

// Acquire records one barrier that takes the images from their states before into
// those for dispatches and copies. If that sets [Commands.Err], it has recorded nothing.
func (c *Commands) Acquire(transitions []Transition) {
	c.changes = c.changes[:0]
	for _, t := range transitions {
		c.err = cmp.Or(c.err, t.Image.usableOn(c.dev))
		c.changes = append(c.changes, stateChange{t.Image, t.Before, t.During()})
	}
	if c.err == nil {
		c.change(c.changes...)
	}
}

// Release records one barrier that leaves acquired images in their states after.
func (c *Commands) Release(transitions []Transition) {
	c.changes = c.changes[:0]
	for _, t := range transitions {
		c.changes = append(c.changes, stateChange{t.Image, t.During(), t.After})
	}
	c.change(c.changes...)
}

// change records one barrier that makes the changes.
func (c *Commands) change(changes ...stateChange) {
	var allFrom, allTo vk.PipelineStageFlags
	c.imageBarriers = c.imageBarriers[:0]
	for _, change := range changes {
		from, fromAccess := change.from.masks()
		to, toAccess := change.to.masks()
		allFrom, allTo = allFrom|from, allTo|to
		c.imageBarriers = append(c.imageBarriers, vk.ImageMemoryBarrier{
			SType: vk.StructureTypeImageMemoryBarrier, SrcAccessMask: fromAccess, DstAccessMask: toAccess,
			OldLayout: vk.ImageLayout(change.from.Layout), NewLayout: vk.ImageLayout(change.to.Layout),
			SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
			Image: change.image.handle, SubresourceRange: change.image.part(),
		})
	}
	if len(changes) > 0 {
		c.dev.api.CmdPipelineBarrier(c.handle, allFrom, allTo, 0, 0, nil, 0, nil, uint32(len(changes)), &c.imageBarriers[0])
	}
}

// CopyRect copies the bits of a part of an image to the same place in another of the same size, whose texels
// are as large. It waits for earlier dispatches and copies, later ones wait for it, and it leaves both images in the
// general layout. Unless the part is the whole, dst keeps the rest, and so must already be in that layout.
func (c *Commands) CopyRect(dst, src *Image, r image.Rectangle) {
	corner := vk.Offset3D{X: int32(r.Min.X), Y: int32(r.Min.Y)}
	c.imageCopy = vk.ImageCopy{
		SrcSubresource: src.layers(), SrcOffset: corner, DstSubresource: dst.layers(), DstOffset: corner, Extent: extent(r.Size()),
	}
	own, before := inUse(), inUse()
	if r == (image.Rectangle{Max: dst.size}) {
		before.Layout = 0
	}
	c.change(stateChange{src, own, copySource}, stateChange{dst, before, copyTarget})
	c.dev.api.CmdCopyImage(c.handle, src.handle, vk.ImageLayoutTransferSrcOptimal,
		dst.handle, vk.ImageLayoutTransferDstOptimal, 1, &c.imageCopy)
	c.change(stateChange{src, copySource, own}, stateChange{dst, copyTarget, own})
}
