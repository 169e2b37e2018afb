package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// Commands records into a command buffer, without allocating. It checks only what a host or a graph can get wrong: see
// [Commands.Err]. It is for one goroutine at a time.
type Commands struct {
	dev    *Device
	handle vk.CommandBuffer
	err    error

	// Arguments live here, on the heap, so that no call makes any.
	memoryBarrier vk.MemoryBarrier
	imageBarriers []vk.ImageMemoryBarrier
	bufferCopy    vk.BufferCopy
	rowsCopy      vk.BufferImageCopy
	changes       []stateChange
	imageCopy     vk.ImageCopy
	whole         vk.ImageSubresourceRange
	black         [4]float32
}

// Attach starts recording into a host's command buffer, which must have been
// begun and be outside any render pass. The zero Commands may be attached.
func (c *Commands) Attach(d *Device, commandBuffer uintptr) {
	c.dev, c.handle, c.err = d, vk.CommandBuffer(commandBuffer), nil
	if commandBuffer == 0 {
		c.err = errors.New("the command buffer is null")
	}
}

// Err returns the first mistake made in this recording: a null command buffer, a host's image that is closed or
// another device's, or too large a dispatch. [Batch.Submit] returns it too.
func (c *Commands) Err() error { return c.err }

// Stage is a set of the kinds of work that a barrier orders.
type Stage uint8

// The stages.
const (
	Compute  Stage = 1 << iota // dispatches
	Transfer                   // copies, updates and clears
	CPU                        // reads of mapped memory, after the batch is waited for
)

// masks returns the pipeline stages of s, and how they read and write.
func (s Stage) masks() (stages vk.PipelineStageFlags, reads, writes vk.AccessFlags) {
	if s&Compute != 0 {
		stages |= vk.PipelineStageComputeShaderBit
		reads |= vk.AccessShaderReadBit | vk.AccessUniformReadBit
		writes |= vk.AccessShaderWriteBit
	}
	if s&Transfer != 0 {
		stages |= vk.PipelineStageTransferBit
		reads |= vk.AccessTransferReadBit
		writes |= vk.AccessTransferWriteBit
	}
	if s&CPU != 0 {
		stages |= vk.PipelineStageHostBit
		reads |= vk.AccessHostReadBit
	}
	if s == 0 {
		stages = vk.PipelineStageTopOfPipeBit
	}
	return stages, reads, writes
}

// Barrier records one command that makes all later work in the stages after wait
// for all earlier work in the stages before, and see what it wrote. The images
// in discard lose their contents and enter the general layout, which every
// image must do before its first use.
func (c *Commands) Barrier(before, after Stage, discard ...*Image) {
	from, _, written := before.masks()
	to, reads, writes := after.masks()
	c.imageBarriers = c.imageBarriers[:0]
	for _, img := range discard {
		c.imageBarriers = append(c.imageBarriers, vk.ImageMemoryBarrier{
			SType: vk.StructureTypeImageMemoryBarrier, SrcAccessMask: written, DstAccessMask: reads | writes,
			OldLayout: vk.ImageLayoutUndefined, NewLayout: vk.ImageLayoutGeneral,
			SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
			Image: img.handle, SubresourceRange: img.part(),
		})
	}
	c.memoryBarrier = vk.MemoryBarrier{SType: vk.StructureTypeMemoryBarrier, SrcAccessMask: written, DstAccessMask: reads | writes}
	c.dev.api.CmdPipelineBarrier(c.handle, from, to, 0, 1, &c.memoryBarrier, 0, nil,
		uint32(len(c.imageBarriers)), unsafe.SliceData(c.imageBarriers))
}

// Dispatch runs the bindings' pipeline over a grid of workgroups.
func (c *Commands) Dispatch(b *Bindings, groups image.Point) { c.DispatchRows(b, groups, 0) }

// DispatchRows is Dispatch without the grid's rows before top, so that a long one can be
// submitted in parts. A shader's gl_NumWorkGroups counts only the part. On a host's device,
// top must be 0.
func (c *Commands) DispatchRows(b *Bindings, groups image.Point, top int) {
	api, p := c.dev.api, b.pipeline
	if most := &c.dev.Properties.Limits.MaxComputeWorkGroupCount; groups.X > int(most[0]) || groups.Y > int(most[1]) {
		c.err = cmp.Or(c.err, fmt.Errorf("shader %s: %dx%d workgroups are %w", p.module.Name, groups.X, groups.Y, ErrUnsupported))
		return
	}
	if b.label != nil {
		api.CmdBeginDebugUtilsLabelEXT(c.handle, b.label)
		defer api.CmdEndDebugUtilsLabelEXT(c.handle)
	}
	api.CmdBindPipeline(c.handle, vk.PipelineBindPointCompute, p.handle)
	api.CmdBindDescriptorSets(c.handle, vk.PipelineBindPointCompute, p.layout, 0, 1, &b.set, 0, nil)
	if top == 0 {
		api.CmdDispatch(c.handle, uint32(groups.X), uint32(groups.Y), 1)
	} else {
		api.CmdDispatchBase(c.handle, 0, uint32(top), 0, uint32(groups.X), uint32(groups.Y-top), 1)
	}
}

// Upload copies tightly packed rows from the start of src to dst's rows top to
// bottom, the last excluded. Of a volume, it fills those rows of each slice.
func (c *Commands) Upload(dst *Image, src *Buffer, top, bottom int) {
	c.dev.api.CmdCopyBufferToImage(c.handle, src.handle, dst.handle, vk.ImageLayoutGeneral, 1, c.rows(dst, top, bottom))
}

// Download is the reverse of [Commands.Upload]. The CPU sees the rows after a
// barrier from [Transfer] to [CPU].
func (c *Commands) Download(dst *Buffer, src *Image, top, bottom int) {
	c.dev.api.CmdCopyImageToBuffer(c.handle, src.handle, vk.ImageLayoutGeneral, dst.handle, 1, c.rows(src, top, bottom))
}

func (c *Commands) rows(img *Image, top, bottom int) *vk.BufferImageCopy {
	c.rowsCopy = vk.BufferImageCopy{
		ImageSubresource: img.layers(), ImageOffset: vk.Offset3D{Y: int32(top)}, ImageExtent: extent(image.Pt(img.size.X, bottom-top)),
	}
	c.rowsCopy.ImageExtent.Depth = uint32(max(img.depth, 1))
	return &c.rowsCopy
}

// CopyBuffer fills dst from the start of another buffer.
func (c *Commands) CopyBuffer(dst, src *Buffer) {
	c.CopyPart(Resource{Buffer: dst}, Resource{Buffer: src})
}

// Rows are pixels in a part of a buffer, with a Stride in bytes. For an image, that and the offset are
// multiples of the texel's size.
type Rows struct {
	Resource
	Stride int
}

// CopyRows copies between a whole image and rows, and touches no byte between those.
func (c *Commands) CopyRows(way Direction, img *Image, r Rows) {
	region := c.rows(img, 0, img.size.Y)
	region.BufferOffset, region.BufferRowLength = uint64(r.Offset), uint32(r.Stride/img.format.Size())
	if way == FromImages {
		c.dev.api.CmdCopyImageToBuffer(c.handle, img.handle, vk.ImageLayoutGeneral, r.Buffer.handle, 1, region)
	} else {
		c.dev.api.CmdCopyBufferToImage(c.handle, r.Buffer.handle, img.handle, vk.ImageLayoutGeneral, 1, region)
	}
}

// CopyPart fills a part of a buffer from a part of another.
func (c *Commands) CopyPart(dst, src Resource) {
	c.bufferCopy = vk.BufferCopy{SrcOffset: uint64(src.Offset), DstOffset: uint64(dst.Offset), Size: uint64(dst.bytes())}
	c.dev.api.CmdCopyBuffer(c.handle, src.Buffer.handle, dst.Buffer.handle, 1, &c.bufferCopy)
}

// Update writes words to the start of dst. They travel inside the command
// buffer, so the slice is free at once; keep it to some kilobytes.
func (c *Commands) Update(dst *Buffer, words []uint32) {
	const most = 65536 / 4
	for at := 0; at < len(words); at += most {
		c.dev.api.CmdUpdateBuffer(c.handle, dst.handle, uint64(4*at), uint64(4*min(most, len(words)-at)), unsafe.Pointer(&words[at]))
	}
}

// Clear sets every texel to zero.
func (c *Commands) Clear(img *Image) {
	c.whole = img.part()
	c.dev.api.CmdClearColorImage(c.handle, img.handle, vk.ImageLayoutGeneral, &c.black, 1, &c.whole)
}

// ClearBuffer sets every whole word of a buffer to zero.
func (c *Commands) ClearBuffer(b *Buffer) {
	c.dev.api.CmdFillBuffer(c.handle, b.handle, 0, vk.WholeSize, 0)
}
