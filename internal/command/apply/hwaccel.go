package apply

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/libav"
	"github.com/vkfx/vkfx/internal/gpu"
)

// This file moves a job to a device that it shares with FFmpeg's Vulkan codecs.

// useVulkanCodecs does so if it can, and returns what closes that device.
func (r *runner) useVulkanCodecs() (closeDevice func()) {
	r.Vulkan.Fallback = func(reason error) { r.fallbacks = append(r.fallbacks, reason) }
	in := r.KindOf(r.In)
	if in != kind.Video && in != kind.Unknown && !slices.ContainsFunc(r.outputs, (*output).isEncoded) {
		return func() {}
	}
	codecs, shared, err := r.openSharedDevice()
	if err != nil {
		r.Vulkan.Fallback(fmt.Errorf("video goes through the ffmpeg program, since %w", err))
		return func() {}
	}
	r.Vulkan.Device, r.Device = codecs, shared
	return func() {
		_ = shared.Close() // only a validated device has more to report
		codecs.Close()
	}
}

// openSharedDevice has FFmpeg open the job's device, and imports that.
func (r *runner) openSharedDevice() (*libav.Device, *device.Device, error) {
	switch {
	case gpu.Of(r.Device).Validates():
		return nil, nil, errors.New("FFmpeg's own codecs do not pass --validate")
	case slices.ContainsFunc(r.outputs, func(o *output) bool { return o.chain.Has("shader") }):
		return nil, nil, errors.New("your own shaders need robust access, which FFmpeg's device lacks")
	}
	wanted := r.Device.Info()
	codecs, err := libav.OpenDevice(wanted.Index)
	if err != nil {
		return nil, nil, err
	}
	shared, err := device.Import(device.Host{
		Instance: codecs.Instance, PhysicalDevice: codecs.Physical, Device: codecs.Logical,
		GetInstanceProcAddr: codecs.GetInstanceProcAddr, QueueFamily: codecs.Queue.Family,
	})
	if err == nil && shared.Info().Name != wanted.Name {
		err = errors.Join(fmt.Errorf("FFmpeg opens %s in place of %s", shared.Info().Name, wanted.Name), shared.Close())
	}
	if err != nil {
		codecs.Close()
		return nil, nil, err
	}
	gpu.Of(shared).ShareQueue(codecs.Queue)
	return codecs, shared, nil
}

// warnOfFallbacks gives one warning for all that could not stay on the device.
func (r *runner) warnOfFallbacks() {
	var reasons []string
	for _, reason := range r.fallbacks {
		reasons = append(reasons, reason.Error())
	}
	if reasons != nil {
		r.warnf("--hwaccel vulkan: %s", strings.Join(reasons, "; "))
	}
}
