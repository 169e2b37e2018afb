package gpu_test

import (
	"context"
	"errors"
	"image"
	"math"
	"os"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// must unwraps the result of setting a test up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

// wantError checks for a sentinel, or with a nil one, for success.
func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// A testDevice is the low tier, with the public device's Close and Info.
type testDevice struct {
	*gpu.Device
	public *device.Device
}

func (d testDevice) Close() error { return d.public.Close() }

func (d testDevice) Info() device.Info { return d.public.Info() }

func validated(t *testing.T) testDevice {
	d := gputest.Open(t)
	return testDevice{gpu.Of(d), d}
}

// pipeline builds a module, under a key of its own.
func (d testDevice) pipeline(m *spirv.Module) (*gpu.Pipeline, error) {
	p := d.Pipeline(string(spv.Of(m).Digest[:]), func() (*spirv.Module, error) { return m, nil })
	return p, p.Wait(context.Background())
}

// open is for tests that need their own options, or expect validation to fail.
func open(t *testing.T, o device.Options) testDevice {
	o.Device = os.Getenv("VKFX_DEVICE")
	if o.CacheDir == "" {
		o.CacheDir = t.TempDir()
	}
	d := must(device.Open(o))
	t.Cleanup(func() { _ = d.Close() })
	return testDevice{gpu.Of(d), d}
}

func intercept(t *testing.T, hook func(command string) vk.Result) {
	vk.Intercept.Store(&hook)
	t.Cleanup(func() { vk.Intercept.Store(nil) })
}

func compile(t *testing.T, source string) *spirv.Module {
	t.Helper()
	return must(spirv.Parse("test", glsltest.Compile(t, source)))
}

// run records, submits and waits.
func run(d testDevice, record func(*gpu.Commands)) error {
	batch := must(d.NewBatch(gpu.ComputeQueue))
	defer batch.Close()
	record(must(batch.Begin()))
	if err := batch.Submit(); err != nil {
		return err
	}
	return batch.Wait()
}

// affine takes its gain and its bias from two buffers, and stores to an image of a format.
func affine(t *testing.T, format device.Format) *spirv.Module {
	return compile(t, `
		layout(local_size_x = 4, local_size_y = 4) in;
		layout(binding = 0) uniform sampler2D source;
		layout(binding = 1, `+format.String()+`) writeonly uniform image2D target;
		layout(binding = 2) uniform Gain { float gain; };
		layout(binding = 4) readonly buffer Biases { float biases[]; };
		void main() {
			ivec2 p = ivec2(gl_GlobalInvocationID);
			if (all(lessThan(p, imageSize(target)))) imageStore(target, p, biases[1] - gain * texelFetch(source, p, 0));
		}`)
}

var size, groups = image.Pt(7, 5), image.Pt(2, 2)

// A rig is a pipeline for affine, bound to go from source to target.
type rig struct {
	dev            testDevice
	pipeline       *gpu.Pipeline
	source, target *device.Image
	uniforms       *gpu.Buffer // the gain at byte 0, and biases from byte 256
	staging        *gpu.Buffer
	bindings       *gpu.Bindings
	timer          *gpu.Timer
}

func newRig(d testDevice, m *spirv.Module) *rig {
	format := m.Bindings[1].Format
	r := &rig{
		dev:      d,
		pipeline: must(d.pipeline(m)),
		source:   must(d.NewImage("source", device.RGBA8, size)),
		target:   must(d.NewImage("target", format, size)),
		uniforms: must(d.NewBuffer("uniforms", 512, gpu.Local)),
		staging:  must(d.NewBuffer("staging", size.X*size.Y*format.Size(), gpu.Mapped)),
		timer:    must(d.NewTimer(2)),
	}
	r.bindings = r.bind(r.source, r.target)
	return r
}

func (r *rig) resources(source, target *device.Image) []gpu.Resource {
	return []gpu.Resource{{Image: source}, {Image: target}, {Buffer: r.uniforms, Size: 16}, {Buffer: r.uniforms, Offset: 256}}
}

func (r *rig) bind(source, target *device.Image) *gpu.Bindings {
	b := must(r.pipeline.NewBindings())
	return must(b, b.Set(r.resources(source, target)))
}

var uniforms = []uint32{0: math.Float32bits(1), 65: math.Float32bits(1)}

// frame uploads staging, dispatches with a gain and a bias of 1, and downloads.
func (r *rig) frame(c *gpu.Commands) {
	c.StartTimer(r.timer)
	c.Barrier(gpu.Compute|gpu.Transfer, gpu.Compute|gpu.Transfer, r.source, r.target)
	c.Update(r.uniforms, uniforms)
	c.Upload(r.source, r.staging, 0, size.Y)
	c.Barrier(gpu.Transfer, gpu.Compute)
	c.Dispatch(r.bindings, groups)
	c.Mark(r.timer)
	c.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer)
	c.Download(r.staging, r.target, 0, size.Y)
	c.Barrier(gpu.Transfer, gpu.CPU)
	c.Mark(r.timer)
}
