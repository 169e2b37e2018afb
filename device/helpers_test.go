package device_test

import (
	"errors"
	"image"
	"os"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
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

// open is for tests that need their own options, or expect validation to fail.
func open(t *testing.T, o device.Options) *device.Device {
	o.Device = os.Getenv("VKFX_DEVICE")
	if o.CacheDir == "" {
		o.CacheDir = t.TempDir()
	}
	d := must(device.Open(o))
	t.Cleanup(func() { _ = d.Close() })
	return d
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
func run(d *device.Device, record func(*device.Commands)) error {
	batch := must(d.NewBatch())
	defer batch.Close()
	record(must(batch.Begin()))
	if err := batch.Submit(); err != nil {
		return err
	}
	return batch.Wait()
}

// affine takes its three terms from a constant, a push constant and two buffers.
const affine = `
layout(local_size_x = 4, local_size_y = 4) in;
layout(constant_id = 5) const int SIGN = 1;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) writeonly uniform image2D target;
layout(binding = 2) uniform Gain { float gain; };
layout(binding = 4) readonly buffer Biases { float biases[]; };
layout(push_constant) uniform Push { uint which; };
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID);
    if (all(lessThan(p, imageSize(target)))) imageStore(target, p, SIGN * gain * texelFetch(source, p, 0) + biases[which]);
}`

var size, groups = image.Pt(7, 5), image.Pt(2, 2)

// A rig is a pipeline for affine, bound to go from source to target.
type rig struct {
	dev            *device.Device
	pipeline       *device.Pipeline
	source, target *device.Image
	numbers        *device.Buffer // the gain at byte 0, and biases from byte 256
	staging        *device.Buffer
	bindings       *device.Bindings
	timer          *device.Timer
}

func newRig(d *device.Device, m *spirv.Module, format device.Format, constants ...spirv.Constant) *rig {
	r := &rig{
		dev:      d,
		pipeline: must(d.Pipeline(m, constants, []device.Format{format})),
		source:   must(d.NewImage("source", device.RGBA8, size)),
		target:   must(d.NewImage("target", format, size)),
		numbers:  must(d.NewBuffer("numbers", 512, device.Local)),
		staging:  must(d.NewBuffer("staging", size.X*size.Y*format.Size(), device.Mapped)),
		timer:    must(d.NewTimer(2)),
	}
	r.bindings = r.bind(r.source, r.target)
	return r
}

func (r *rig) resources(source, target *device.Image) []device.Resource {
	return []device.Resource{{Image: source}, {Image: target}, {Buffer: r.numbers, Size: 16}, {Buffer: r.numbers, Offset: 256}}
}

func (r *rig) bind(source, target *device.Image) *device.Bindings {
	b := must(r.pipeline.NewBindings())
	return must(b, b.Set(r.resources(source, target)))
}

var (
	numbers = []float32{0: 1, 65: 1}
	push    = []uint32{1}
)

// frame uploads staging, dispatches with a gain and a bias of 1, and downloads.
func (r *rig) frame(c *device.Commands) {
	c.StartTimer(r.timer)
	c.Barrier(device.Compute|device.Transfer, device.Compute|device.Transfer, r.source, r.target)
	c.Update(r.numbers, numbers)
	c.Upload(r.source, r.staging, 0, size.Y)
	c.Barrier(device.Transfer, device.Compute)
	c.Dispatch(r.bindings, push, groups)
	c.Mark(r.timer)
	c.Barrier(device.Compute|device.Transfer, device.Transfer)
	c.Download(r.staging, r.target, 0, size.Y)
	c.Barrier(device.Transfer, device.CPU)
	c.Mark(r.timer)
}
