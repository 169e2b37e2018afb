package gpu

import (
	"cmp"
	"errors"
	"math"
	"unsafe"

	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Batch is a command buffer that is recorded, submitted and waited for, again
// and again. It is for one goroutine at a time.
type Batch struct {
	object
	commands Commands
	queue    vk.Queue
	pool     vk.CommandPool
	fence    vk.Fence
	begin    vk.CommandBufferBeginInfo
	submit   vk.SubmitInfo
	pending  bool
}

var errImported = errors.New("vkfx never submits to an imported device: record into the host's command buffer")

// NewBatch makes a batch for one of the device's queues. An imported device has none, unless it shares one.
func (d *Device) NewBatch(q Queue) (*Batch, error) {
	if d.queue == 0 {
		return nil, errImported
	}
	b := &Batch{commands: Commands{dev: d}}
	if err := d.create(&b.object, func() error { return d.check(b.build(q)) }, b.release); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Batch) build(q Queue) error {
	d := b.dev
	queue, family := d.queueFor(q)
	b.queue = queue
	b.begin = vk.CommandBufferBeginInfo{SType: vk.StructureTypeCommandBufferBeginInfo, Flags: vk.CommandBufferUsageOneTimeSubmitBit}
	b.submit = vk.SubmitInfo{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &b.commands.handle}
	if err := d.api.CreateFence(d.handle, &vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo}, &b.fence); err != nil {
		return err
	}
	err := d.api.CreateCommandPool(d.handle, &vk.CommandPoolCreateInfo{
		SType: vk.StructureTypeCommandPoolCreateInfo, Flags: vk.CommandPoolCreateTransientBit, QueueFamilyIndex: family,
	}, &b.pool)
	if err != nil {
		return err
	}
	return d.api.AllocateCommandBuffers(d.handle, &vk.CommandBufferAllocateInfo{
		SType: vk.StructureTypeCommandBufferAllocateInfo, CommandPool: b.pool, CommandBufferCount: 1,
	}, &b.commands.handle)
}

func (b *Batch) release() {
	_ = b.wait() // after a loss there is nothing left to wait for
	b.dev.api.DestroyCommandPool(b.dev.handle, b.pool)
	b.dev.api.DestroyFence(b.dev.handle, b.fence)
}

// Begin waits for the batch's last submission and starts a new recording.
func (b *Batch) Begin() (*Commands, error) {
	if err := b.Wait(); err != nil {
		return nil, err
	}
	d := b.dev
	if err := d.api.ResetCommandPool(d.handle, b.pool, 0); err != nil {
		return nil, d.check(err)
	}
	if err := d.api.BeginCommandBuffer(b.commands.handle, &b.begin); err != nil {
		return nil, d.check(err)
	}
	b.commands.err = nil
	return &b.commands, nil
}

// Submit hands the recording to the device, and returns without waiting.
func (b *Batch) Submit() error { return b.submitAs(&b.submit) }

// submitInTurn is Submit for a recording that waits for each image's semaphore, and signals its next value.
func (b *Batch) submitInTurn(images []surface.Image) error {
	var semaphores []vk.Semaphore
	var waits, signals []uint64
	var stages []vk.PipelineStageFlags
	for _, img := range images {
		semaphores, stages = append(semaphores, img.Semaphore), append(stages, vk.PipelineStageTransferBit)
		waits, signals = append(waits, img.Value), append(signals, img.Value+1)
	}
	count, info := uint32(len(images)), b.submit
	info.WaitSemaphoreCount, info.PWaitSemaphores, info.PWaitDstStageMask = count, &semaphores[0], &stages[0]
	info.SignalSemaphoreCount, info.PSignalSemaphores = count, &semaphores[0]
	info.PNext = unsafe.Pointer(&vk.TimelineSemaphoreSubmitInfo{
		SType:                   vk.StructureTypeTimelineSemaphoreSubmitInfo,
		WaitSemaphoreValueCount: count, PWaitSemaphoreValues: &waits[0],
		SignalSemaphoreValueCount: count, PSignalSemaphoreValues: &signals[0],
	})
	return b.submitAs(&info)
}

func (b *Batch) submitAs(info *vk.SubmitInfo) error {
	if err := cmp.Or(b.usable(), b.commands.err); err != nil {
		return err
	}
	d := b.dev
	if err := d.api.EndCommandBuffer(b.commands.handle); err != nil {
		return d.check(err)
	}
	if err := d.api.ResetFences(d.handle, 1, &b.fence); err != nil {
		return d.check(err)
	}
	// Work that validation has faulted may crash the driver.
	if err := d.Err(); err != nil {
		return err
	}
	err := d.submit(b.queue, info, b.fence)
	b.pending = err == nil
	return d.check(err)
}

// Wait returns when the last submission has finished, with [Device.Err].
func (b *Batch) Wait() error {
	if b.destroy == nil {
		return ErrClosed
	}
	if err := b.wait(); err != nil {
		return err
	}
	return b.dev.Err()
}

func (b *Batch) wait() error {
	if !b.pending {
		return nil
	}
	err := b.dev.api.WaitForFences(b.dev.handle, 1, &b.fence, 1, math.MaxUint64)
	b.pending = err != nil
	return b.dev.check(err)
}

// Close waits for the batch and frees it.
func (b *Batch) Close() {
	if b != nil {
		b.close()
	}
}
