package host

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/vk"
)

// Slots is how many frames are in flight.
const Slots = 2

// acquireLimit keeps the keys alive while a hidden window is given no images.
const acquireLimit = 100 * time.Millisecond

type slot struct {
	pool     vk.CommandPool
	commands vk.CommandBuffer
	finished vk.Fence
	acquired vk.Semaphore
}

// A Frame is one picture being recorded.
type Frame struct {
	Commands uintptr // a VkCommandBuffer that has been begun
	Slot     int     // whose last frame has finished
	// Target has no contents yet, and must be left in [device.Present].
	Target *device.Image
}

func (h *Host) createSemaphore(s *vk.Semaphore) error {
	return h.api.CreateSemaphore(h.handle, &vk.SemaphoreCreateInfo{SType: vk.StructureTypeSemaphoreCreateInfo}, s)
}

func (h *Host) createSlot(s *slot) error {
	err := cmp.Or(
		h.createSemaphore(&s.acquired),
		h.api.CreateFence(h.handle, &vk.FenceCreateInfo{
			SType: vk.StructureTypeFenceCreateInfo, Flags: vk.FenceCreateSignaledBit,
		}, &s.finished),
		h.api.CreateCommandPool(h.handle,
			&vk.CommandPoolCreateInfo{SType: vk.StructureTypeCommandPoolCreateInfo, QueueFamilyIndex: h.family}, &s.pool),
	)
	if err != nil {
		return err
	}
	return h.api.AllocateCommandBuffers(h.handle, &vk.CommandBufferAllocateInfo{
		SType: vk.StructureTypeCommandBufferAllocateInfo, CommandPool: s.pool, CommandBufferCount: 1,
	}, &s.commands)
}

func (h *Host) destroySlot(s slot) {
	h.api.DestroyCommandPool(h.handle, s.pool)
	h.api.DestroyFence(h.handle, s.finished)
	h.api.DestroySemaphore(h.handle, s.acquired)
}

// Draw has record fill a command buffer, and then submits and presents it. It
// reports whether the window now shows that frame; if not, draw again later.
// Whatever was recorded has been submitted, unless there is an error, after which
// the host can only be closed.
func (h *Host) Draw(record func(Frame) error) (shown bool, err error) {
	at := h.submitted % Slots
	s := &h.slots[at]
	index, ok, err := h.acquire(s)
	if !ok {
		return false, err
	}
	if err := h.api.ResetCommandPool(h.handle, s.pool, 0); err != nil {
		return false, err
	}
	begin := vk.CommandBufferBeginInfo{SType: vk.StructureTypeCommandBufferBeginInfo, Flags: vk.CommandBufferUsageOneTimeSubmitBit}
	if err := h.api.BeginCommandBuffer(s.commands, &begin); err != nil {
		return false, err
	}
	if err := record(Frame{uintptr(s.commands), at, h.chain.images[index]}); err != nil {
		return false, err
	}
	if err := h.submit(s, index); err != nil {
		return false, err
	}
	shown, err = h.outcome(h.api.QueuePresentKHR(h.queue, &vk.PresentInfoKHR{
		SType: vk.StructureTypePresentInfoKHR, WaitSemaphoreCount: 1, PWaitSemaphores: &h.chain.drawn[index],
		SwapchainCount: 1, PSwapchains: &h.chain.handle, PImageIndices: &index,
	}))
	return shown, cmp.Or(h.validator.Err(), err)
}

func (h *Host) acquire(s *slot) (index uint32, ok bool, err error) {
	size := h.window.Size()
	if size.X < 1 || size.Y < 1 {
		return 0, false, nil
	}
	if h.chain.stale || h.chain.asked != size {
		if err := h.rebuild(size); err != nil || h.chain.stale {
			return 0, false, err
		}
	}
	if err := h.api.WaitForFences(h.handle, 1, &s.finished, 1, math.MaxUint64); err != nil {
		return 0, false, err
	}
	ok, err = h.outcome(h.api.AcquireNextImageKHR(h.handle, h.chain.handle, uint64(acquireLimit), s.acquired, 0, &index))
	return index, ok, err
}

// outcome reports whether acquiring or presenting took place.
func (h *Host) outcome(err error) (bool, error) {
	switch {
	case errors.Is(err, vk.SuboptimalKHR):
		h.chain.stale = true
		return true, nil
	case errors.Is(err, vk.ErrorOutOfDateKHR):
		h.chain.stale = true
		return false, nil
	case errors.Is(err, vk.Timeout), errors.Is(err, vk.NotReady):
		return false, nil
	}
	return err == nil, err
}

func (h *Host) submit(s *slot, index uint32) error {
	if err := cmp.Or(h.api.EndCommandBuffer(s.commands), h.api.ResetFences(h.handle, 1, &s.finished)); err != nil {
		return err
	}
	h.submitted++
	return h.api.QueueSubmit(h.queue, 1, &vk.SubmitInfo{
		SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &s.commands,
		WaitSemaphoreCount: 1, PWaitSemaphores: &s.acquired, PWaitDstStageMask: new(vk.PipelineStageAllCommandsBit),
		SignalSemaphoreCount: 1, PSignalSemaphores: &h.chain.drawn[index],
	}, s.finished)
}
