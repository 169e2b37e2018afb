package exec_test

import (
	"encoding/binary"
	"image"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loopOf(t *testing.T, dev *device.Device, text string, src compute.Frame) (*exec.Loop, *compute.Program) {
	t.Helper()
	chain, err := passes.Parse(text)
	check(t, err)
	program, err := compute.Load(dev, chain.Build, compute.Options{})
	check(t, err)
	t.Cleanup(program.Close)
	ring := exec.NewRing(gpu.Of(dev))
	t.Cleanup(ring.Close)
	loop, err := ring.Loop(t.Context(), exec.Of(program), compute.Frames{compute.Color: src})
	check(t, err)
	return loop, program
}

func TestNoTransferFallsBetweenRepetitionsOnADiscreteGPU(t *testing.T) {
	discrete.GPU{TransferQueues: 2}.Use(t)
	dev := gputest.Open(t)
	for text, format := range map[string]compute.Format{"gaussian=1,motionblur": compute.RGBA8, "flip": compute.NV12} {
		loop, _ := loopOf(t, dev, text, compute.NewFrame(compute.Layout{Size: image.Pt(32, 16), Format: format}))
		loop.Repetitions = 100
		var commands strings.Builder
		vk.Intercept.Store(new(func(command string) vk.Result {
			commands.WriteString(command + "\n")
			return vk.Success
		}))
		_, err := loop.Sample(t.Context())
		vk.Intercept.Store(nil)
		check(t, err)

		all := commands.String()
		_, timed, _ := strings.Cut(all, "vkCmdWriteTimestamp")
		transfer := regexp.MustCompile(`vkCmd(Copy|Blit|Update)\w+|\w+MappedMemory\w+`).FindString(timed)
		dispatches, submissions := strings.Count(timed, "vkCmdDispatch"), strings.Count(all, "vkQueueSubmit")
		if transfer != "" || submissions != 1 || dispatches != 100*len(loop.Plan().Steps) {
			t.Errorf("%s: %d dispatches in %d submissions, with the transfer %q", text, dispatches, submissions, transfer)
		}
	}
}

// The sum is right only if every repetition reads the true input, and the history of the one before.
func TestRepetitionsSeeTheInputAndKeepTheirOrderOnADiscreteGPU(t *testing.T) {
	discrete.GPU{}.Use(t)
	path := filepath.Join(t.TempDir(), "sum.comp")
	check(t, os.WriteFile(path, []byte(`#include "vkfx.glsl"
		layout(binding = 2) buffer Sum { float sum; };
		layout(binding = 3) readonly buffer Sum_previous { float before; };
		vec4 effect(ivec2 p) { sum = before + pixel(p).r; return vec4(before, 0, 0, 1); }`), 0o600))
	src := compute.NewFrame(compute.Layout{Size: image.Pt(1, 1), Format: compute.RGBA32F, Alpha: compute.Opaque})
	binary.LittleEndian.PutUint32(src.Planes[0].Pix, math.Float32bits(0.5))
	binary.LittleEndian.PutUint32(src.Planes[0].Pix[12:], math.Float32bits(1))
	loop, program := loopOf(t, gputest.Open(t), "shader="+path, src)
	for _, loop.Repetitions = range []int{1, 3, 64, 131} {
		_, err := loop.Sample(t.Context())
		check(t, err)
	}
	frames, dst := program.Clock().Frame, compute.Frames{}
	check(t, program.Run(t.Context(), dst, compute.Frames{compute.Color: src}))
	if got := math.Float32frombits(binary.LittleEndian.Uint32(dst[compute.Color].Planes[0].Pix)); got != 0.5*float32(frames) {
		t.Errorf("%d frames of 0.5 sum to %g", frames, got)
	}
}

// Run would use such a frame where it lies, and leave no copy on the device.
func TestALoopKeepsALargeFrame(t *testing.T) {
	l := compute.Layout{Size: image.Pt(1920, 1080), Format: compute.NV12}
	loop, _ := loopOf(t, gputest.Open(t), "copy", compute.NewFrame(l))
	if s, err := loop.Sample(t.Context()); err != nil || s.Total <= 0 {
		t.Errorf("got %+v, %v", s, err)
	}
}
