package libav

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/testkit/conda"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A rig flips frames between the surfaces of one pool, on FFmpeg's device.
type rig struct {
	*Device
	t       *testing.T
	layout  compute.Layout
	pool    pointer
	program *compute.Program
}

func newRig(t *testing.T, l compute.Layout, pixelFormat string, multiPlanar vk.Format) *rig {
	t.Helper()
	r := &rig{Device: must(OpenDevice(0)), t: t, layout: l}
	log := listen()
	shared := must(device.Import(device.Host{
		Instance: r.Instance, PhysicalDevice: r.Physical, Device: r.Logical,
		GetInstanceProcAddr: r.GetInstanceProcAddr, QueueFamily: r.Queue.Family, CacheDir: t.TempDir(),
	}))
	gpu.Of(shared).ShareQueue(r.Queue)
	r.pool = must(r.newPool(pixelFormat, multiPlanar, l.Size))
	r.program = must(compute.Load(shared, must(passes.Parse("flip")).Build, compute.Options{}))
	t.Cleanup(func() {
		r.program.Close()
		r.lib.unrefBuffer(&r.pool)
		if err := shared.Close(); err != nil {
			t.Error(err)
		}
		r.Close()
		if log.stop(); log.read() != nil {
			t.Errorf("FFmpeg logged %q", log.read())
		}
	})
	return r
}

func (r *rig) newSurface() *Frame {
	f := must(r.lib.frameFrom(r.pool))
	r.t.Cleanup(f.Release)
	return f
}

// flip runs one frame. With no surface to come from, it comes from samples.
func (r *rig) flip(to, from surface.Surface, samples []byte) error {
	layouts := compute.Layouts{compute.Color: r.layout}
	_, err := exec.Of(r.program).Stream(r.t.Context(), exec.Stream{
		Inputs: layouts, Outputs: layouts, InFlight: 2,
		Fill: func(_ context.Context, n int, in compute.Frames) error {
			if n > 0 {
				return io.EOF
			}
			if from != nil {
				return nil
			}
			f := compute.NewFrame(r.layout)
			for _, plane := range f.Planes {
				samples = samples[copy(plane.Pix, samples):]
			}
			return in[compute.Color].CopyFrom(f)
		},
		Drain: func(context.Context, int, compute.Frames) error { return nil },
	}, func(_ int, role compute.Role, _ string, _ image.Point) (surface.Surface, error) {
		if role == compute.Input {
			return from, nil
		}
		return to, nil
	})
	return err
}

// hold promises a signal of a surface's semaphores, as a decoder's queue does, and returns what gives it.
func (r *rig) hold(s surface.Surface) (signal func()) {
	type signalInfo struct {
		kind      int32
		_         uintptr
		semaphore vk.Semaphore
		value     uint64
	}
	const kindOfSignalInfo = 1000207005
	var find func(instance uintptr, name string) uintptr
	var signalSemaphore func(device uintptr, info *signalInfo) int32
	purego.RegisterFunc(&find, r.GetInstanceProcAddr)
	purego.RegisterFunc(&signalSemaphore, find(r.Instance, "vkSignalSemaphore"))
	var held surface.Images
	_ = s.Use(vk.ImageLayoutUndefined, func(images surface.Images) error { // it returns this error
		held = images
		return errors.ErrUnsupported
	})
	_ = s.Use(held.Each[0].Layout, func(surface.Images) error { return nil }) // and this nil
	return func() {
		for _, img := range held.Each[:held.Count] {
			if signalSemaphore(r.Logical, &signalInfo{kind: kindOfSignalInfo, semaphore: img.Semaphore, value: img.Value + 1}) != 0 {
				r.t.Error("the semaphore cannot be signalled")
			}
		}
	}
}

// symmetric chroma is flipped exactly, and so a frame that is flipped twice is as it was.
var symmetric = compute.YUV{Siting: compute.Center}

func randomSamples(l compute.Layout) (samples []byte) {
	f := compute.NewFrame(l)
	samples = slices.Concat(f.Planes[0].Pix, f.Planes[1].Pix, f.Planes[2].Pix)
	_, _ = rand.NewChaCha8([32]byte{}).Read(samples) // it cannot fail
	return samples
}

func TestFramesPassBetweenSurfacesCleanly(t *testing.T) {
	if conda.Rerun(t) {
		return
	}
	deep := symmetric
	deep.Bits = 16
	for _, c := range []struct {
		name        string
		layout      compute.Layout
		multiPlanar vk.Format
	}{
		{"yuv420p", compute.Layout{Size: image.Pt(70, 35), Format: compute.YUV420, YUV: symmetric}, 0},
		{"nv12", compute.Layout{Size: image.Pt(70, 36), Format: compute.NV12, YUV: symmetric}, vk.FormatG8B8R82PLANE420Unorm},
		{"yuv444p16le", compute.Layout{Size: image.Pt(33, 17), Format: compute.YUV444, YUV: deep}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, samples := newRig(t, c.layout, c.name, c.multiPlanar), randomSamples(c.layout)
			first, second := r.newSurface(), r.newSurface()
			for range 2 { // the second time, each is in the layout that FFmpeg or vkfx has left
				must(0, r.flip(first, nil, samples))
				must(0, r.flip(second, first, nil))
				if bytes.Equal(must(first.Download(nil)), samples) || !bytes.Equal(must(second.Download(nil)), samples) {
					t.Error("two flips, and not one, should give the samples back")
				}
			}
		})
	}
}

// Leaving out the wait changes no pixel on a software driver, and raises no validation message.
func TestACopyWaitsForTheSurfacesSemaphore(t *testing.T) {
	if conda.Rerun(t) {
		return
	}
	l := compute.Layout{Size: image.Pt(64, 32), Format: compute.YUV420, YUV: symmetric}
	r, samples := newRig(t, l, "yuv420p", 0), randomSamples(l)
	decoded, encoded := r.newSurface(), r.newSurface()
	for name, held := range map[string]*Frame{"the decoder's": decoded, "the encoder's": encoded} {
		must(0, r.flip(encoded, nil, samples))
		must(0, r.flip(decoded, nil, samples))
		must(decoded.Download(nil)) // only what has been signalled can be held
		must(encoded.Download(nil))
		// FFmpeg's download waits for the output's semaphore, as its encoder does.
		signal, done := r.hold(held), make(chan []byte, 1)
		go func() {
			must(0, r.flip(encoded, decoded, nil))
			done <- must(encoded.Download(nil))
		}()
		time.Sleep(500 * time.Millisecond)
		if len(done) > 0 {
			t.Fatalf("the output's semaphore advanced while %s surface was held", name)
		}
		if signal(); !bytes.Equal(<-done, samples) {
			t.Errorf("after %s surface was held, the frame is wrong", name)
		}
	}
}
