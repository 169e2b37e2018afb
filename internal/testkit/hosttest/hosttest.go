// Package hosttest plays an engine that embeds vkfx: it has a device,
// and images, command buffers and fences of its own.
package hosttest

import (
	"image"
	"math"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/vk"
)

// Slots is how many frames the host keeps in flight.
const Slots = 3

// A Host is closed when its test ends. Any validation message fails the test,
// and so does any Vulkan object that is left.
type Host struct {
	Handles device.Host
	Device  *device.Device // imported from them

	tb       testing.TB
	api      *vk.API
	handle   vk.Device
	queue    vk.Queue
	pools    [Slots + 1]vk.CommandPool // the last serves uploads and downloads
	commands [Slots + 1]vk.CommandBuffer
	fences   [Slots + 1]vk.Fence
	pending  [Slots + 1]bool
	images   []*Image
}

// New makes a host under validation.
func New(tb testing.TB) *Host {
	tb.Helper()
	return On(tb, gputest.Open(tb))
}

// On makes a host of an opened device, which it uses for nothing but its handles.
func On(tb testing.TB, owner *device.Device) *Host {
	tb.Helper()
	public, low := reflect.ValueOf(owner).Elem(), reflect.ValueOf(gpu.Of(owner)).Elem()
	raw := func(field string) uintptr { return uintptr(low.FieldByName(field).Uint()) }
	h := &Host{tb: tb, handle: vk.Device(raw("handle")), queue: vk.Queue(raw("queue")), Handles: device.Host{
		Instance: uintptr(public.FieldByName("instance").Uint()), PhysicalDevice: raw("Physical"), Device: raw("handle"),
		QueueFamily: uint32(raw("family")), CacheDir: tb.TempDir(),
	}}
	var err error
	h.api, err = vk.Load(0)
	h.check(err)
	h.api.UseInstance(vk.Instance(h.Handles.Instance))
	for i := range h.pools {
		h.check(h.api.CreateCommandPool(h.handle, &vk.CommandPoolCreateInfo{
			SType: vk.StructureTypeCommandPoolCreateInfo, QueueFamilyIndex: h.Handles.QueueFamily,
		}, &h.pools[i]))
		h.check(h.api.AllocateCommandBuffers(h.handle, &vk.CommandBufferAllocateInfo{
			SType: vk.StructureTypeCommandBufferAllocateInfo, CommandPool: h.pools[i], CommandBufferCount: 1,
		}, &h.commands[i]))
		h.check(h.api.CreateFence(h.handle, &vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo}, &h.fences[i]))
	}
	h.Device, err = device.Import(h.Handles)
	h.check(err)
	tb.Cleanup(h.close)
	return h
}

func (h *Host) check(err error) {
	if err != nil {
		h.tb.Helper()
		h.tb.Fatal(err)
	}
}

func (h *Host) close() {
	h.Finish()
	for len(h.images) > 0 {
		h.images[0].Destroy()
	}
	h.check(h.Device.Close())
	for i, pool := range h.pools {
		h.api.DestroyCommandPool(h.handle, pool)
		h.api.DestroyFence(h.handle, h.fences[i])
	}
}

// Wait returns when the slot's last submission has finished.
func (h *Host) Wait(slot int) {
	if h.pending[slot] {
		h.check(h.api.WaitForFences(h.handle, 1, &h.fences[slot], 1, math.MaxUint64))
		h.check(h.api.ResetFences(h.handle, 1, &h.fences[slot]))
		h.pending[slot] = false
	}
}

// Finish waits for every slot.
func (h *Host) Finish() {
	for slot := range h.pending {
		h.Wait(slot)
	}
}

var begin = vk.CommandBufferBeginInfo{SType: vk.StructureTypeCommandBufferBeginInfo}

// Begin waits for the slot, and returns its command buffer, empty and begun.
func (h *Host) Begin(slot int) uintptr {
	h.Wait(slot)
	h.check(h.api.ResetCommandPool(h.handle, h.pools[slot], 0))
	h.check(h.api.BeginCommandBuffer(h.commands[slot], &begin))
	return uintptr(h.commands[slot])
}

// Submit ends the slot's command buffer and submits it, without waiting.
func (h *Host) Submit(slot int) {
	h.check(h.api.EndCommandBuffer(h.commands[slot]))
	h.check(h.api.QueueSubmit(h.queue, 1, &vk.SubmitInfo{
		SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &h.commands[slot],
	}, h.fences[slot]))
	h.pending[slot] = true
}

// The states in which an Image is left by Upload, and wanted by Download.
var (
	Uploaded = device.State{Layout: device.ImageLayout(vk.ImageLayoutTransferDstOptimal), Stages: transfer,
		Access: device.Access(vk.AccessTransferWriteBit)}
	ToDownload = device.State{Layout: device.ImageLayout(vk.ImageLayoutTransferSrcOptimal), Stages: transfer,
		Access: device.Access(vk.AccessTransferReadBit)}
)

const transfer = device.PipelineStages(vk.PipelineStageTransferBit)

// An Image is the host's own, wrapped.
type Image struct {
	*device.Image
	host     *Host
	handle   vk.Image
	buffer   vk.Buffer
	memories [2]vk.DeviceMemory
	bytes    []byte
	aspects  vk.ImageAspectFlags
	planes   []vk.BufferImageCopy
	layouts  []vk.ImageLayout

	level, layer uint32
}

// NewImage makes an image. It can always be copied to and from, but vkfx is told only of usage.
func (h *Host) NewImage(format device.Format, size image.Point, usage device.ImageUsage) *Image {
	return h.NewPart(device.HostImage{Format: format, Size: size, Usage: usage})
}

// NewPart makes an image with as many levels and layers as the named ones need.
func (h *Host) NewPart(part device.HostImage) *Image {
	format, size, usage := part.Format, part.Size, part.Usage
	img := &Image{host: h, aspects: vk.ImageAspectColorBit, level: uint32(part.Level), layer: uint32(part.Layer)}
	if format >= device.D16 && format <= device.D32FS8 {
		img.aspects = vk.ImageAspectDepthBit
		if format >= device.D16S8 {
			img.aspects |= vk.ImageAspectStencilBit
		}
	}
	h.check(h.api.CreateImage(h.handle, &vk.ImageCreateInfo{
		SType: vk.StructureTypeImageCreateInfo, ImageType: vk.ImageType2D, Format: vk.Format(format), Extent: extent(size),
		MipLevels: img.level + 1, ArrayLayers: img.layer + 1, Samples: vk.SampleCount1Bit,
		Usage: vk.ImageUsageFlags(usage | device.CopySource | device.CopyTarget),
	}, &img.handle))
	var need vk.MemoryRequirements
	h.api.GetImageMemoryRequirements(h.handle, img.handle, &need)
	img.memories[0] = h.allocate(need, 0)
	h.check(h.api.BindImageMemory(h.handle, img.handle, img.memories[0], 0))

	length := img.listPlanes(format, image.Pt(max(size.X>>part.Level, 1), max(size.Y>>part.Level, 1)))
	h.check(h.api.CreateBuffer(h.handle, &vk.BufferCreateInfo{
		SType: vk.StructureTypeBufferCreateInfo, Size: uint64(length),
		Usage: vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit,
	}, &img.buffer))
	h.api.GetBufferMemoryRequirements(h.handle, img.buffer, &need)
	img.memories[1] = h.allocate(need, vk.MemoryPropertyHostVisibleBit|vk.MemoryPropertyHostCoherentBit)
	h.check(h.api.BindBufferMemory(h.handle, img.buffer, img.memories[1], 0))
	var mapped unsafe.Pointer
	h.check(h.api.MapMemory(h.handle, img.memories[1], 0, vk.WholeSize, 0, &mapped))
	img.bytes = unsafe.Slice((*byte)(mapped), length)

	var err error
	part.Name, part.Handle = format.String(), uint64(img.handle)
	img.Image, err = h.Device.Wrap(part)
	h.check(err)
	h.images = append(h.images, img)
	return img
}

func extent(size image.Point) vk.Extent3D {
	return vk.Extent3D{Width: uint32(size.X), Height: uint32(size.Y), Depth: 1}
}

func (h *Host) allocate(need vk.MemoryRequirements, wanted vk.MemoryPropertyFlags) vk.DeviceMemory {
	memory, _ := h.allocateTyped(need, wanted)
	return memory
}

// allocateTyped takes the first allowed type that has the wanted properties and room, or else the last allowed type.
func (h *Host) allocateTyped(need vk.MemoryRequirements, wanted vk.MemoryPropertyFlags) (memory vk.DeviceMemory, _ uint32) {
	var p vk.PhysicalDeviceMemoryProperties
	h.api.GetPhysicalDeviceMemoryProperties(vk.PhysicalDevice(h.Handles.PhysicalDevice), &p)
	info := vk.MemoryAllocateInfo{SType: vk.StructureTypeMemoryAllocateInfo, AllocationSize: need.Size}
	for i := range p.MemoryTypeCount {
		if need.MemoryTypeBits>>i&1 == 0 {
			continue
		}
		info.MemoryTypeIndex = i
		if p.MemoryTypes[i].PropertyFlags&wanted == wanted && h.api.AllocateMemory(h.handle, &info, &memory) == nil {
			return memory, i
		}
	}
	h.check(h.api.AllocateMemory(h.handle, &info, &memory))
	return memory, info.MemoryTypeIndex
}

// Destroy frees an image that no unfinished work uses.
func (img *Image) Destroy() {
	h := img.host
	img.Close()
	h.api.DestroyImage(h.handle, img.handle)
	h.api.DestroyBuffer(h.handle, img.buffer)
	for _, memory := range img.memories {
		h.api.FreeMemory(h.handle, memory)
	}
	h.images = slices.DeleteFunc(h.images, func(other *Image) bool { return other == img })
}

// listPlanes lays the image's planes end to end in its buffer, and returns their bytes.
func (img *Image) listPlanes(format device.Format, size image.Point) (length int) {
	add := func(aspect vk.ImageAspectFlags, size image.Point, texelBytes int) {
		img.planes = append(img.planes, vk.BufferImageCopy{
			BufferOffset: uint64(length), ImageExtent: extent(size),
			ImageSubresource: vk.ImageSubresourceLayers{
				AspectMask: aspect, MipLevel: img.level, BaseArrayLayer: img.layer, LayerCount: 1,
			},
		})
		length += size.X * size.Y * texelBytes
	}
	info := pixel.DescribeImage(format)
	if !info.MultiPlanar {
		add(img.aspects&^vk.ImageAspectStencilBit, size, format.Size())
		return length
	}
	add(vk.ImageAspectPlane0Bit, size, info.TexelBytes)
	frame := pixel.Describe(info.Frame)
	for i := 1; i < len(frame.Steps) && frame.Steps[i] > 0; i++ {
		add(vk.ImageAspectPlane0Bit<<i, image.Pt(size.X>>frame.Shift.X, size.Y>>frame.Shift.Y), frame.Steps[i]*info.TexelBytes)
	}
	return length
}

// Upload fills the image with a repeating pattern of bytes, and leaves it [Uploaded].
func (img *Image) Upload(pattern []byte) *Image {
	h := img.host
	h.Finish()
	for at := 0; at < len(img.bytes); at += len(pattern) {
		copy(img.bytes[at:], pattern)
	}
	cmd := vk.CommandBuffer(h.Begin(Slots))
	h.api.CmdPipelineBarrier(cmd, vk.PipelineStageAllCommandsBit, vk.PipelineStageTransferBit, 0, 0, nil, 0, nil, 1,
		&vk.ImageMemoryBarrier{
			SType: vk.StructureTypeImageMemoryBarrier, DstAccessMask: vk.AccessTransferWriteBit,
			NewLayout:           vk.ImageLayoutTransferDstOptimal,
			SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
			Image: img.handle, SubresourceRange: vk.ImageSubresourceRange{
				AspectMask: img.aspects, BaseMipLevel: img.level, LevelCount: 1, BaseArrayLayer: img.layer, LayerCount: 1,
			},
		})
	h.api.CmdCopyBufferToImage(cmd, img.buffer, img.handle, vk.ImageLayoutTransferDstOptimal,
		uint32(len(img.planes)), &img.planes[0])
	h.Submit(Slots)
	return img
}

// Download returns the bytes of an image that was left as [ToDownload].
func (img *Image) Download() []byte {
	h := img.host
	cmd := vk.CommandBuffer(h.Begin(Slots))
	h.api.CmdCopyImageToBuffer(cmd, img.handle, vk.ImageLayoutTransferSrcOptimal, img.buffer,
		uint32(len(img.planes)), &img.planes[0])
	h.api.CmdPipelineBarrier(cmd, vk.PipelineStageTransferBit, vk.PipelineStageHostBit, 0, 1, &vk.MemoryBarrier{
		SType: vk.StructureTypeMemoryBarrier, SrcAccessMask: vk.AccessTransferWriteBit, DstAccessMask: vk.AccessHostReadBit,
	}, 0, nil, 0, nil)
	h.Submit(Slots)
	h.Finish()
	return slices.Clone(img.bytes)
}
