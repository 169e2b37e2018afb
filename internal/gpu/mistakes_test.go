package gpu_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/link"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// Every mistake here must be caught before it reaches Vulkan, or validation
// fails the test.

func TestLimitsAreRefused(t *testing.T) {
	d := validated(t)
	l, r := d.Info().Limits, newRig(d, affine(t, device.RGBA8))
	pipeline := func(x, y, floats int) error {
		const source = "layout(local_size_x_id = 0, local_size_y_id = 1) in; shared float s[%d]; void main() { s[0] = 1; }"
		part := link.Part{Module: spv.Of(compile(t, fmt.Sprintf(source, floats+1)))}
		part.Constants = []spv.Constant{{ID: 0, Value: uint32(x)}, {ID: 1, Value: uint32(y)}}
		return errorOf(d.pipeline(must(spirv.Parse("sized", spv.Bytes(must(link.Link([]link.Part{part})))))))
	}
	wantError(t, "all the shared memory", pipeline(l.Invocations/2, 2, l.SharedMemory/4-1), nil)
	before := d.Usage()
	for what, err := range map[string]error{
		"no width":      errorOf(d.NewImage("i", device.RGBA8, image.Pt(0, 1))),
		"too tall":      errorOf(d.NewImage("i", device.RGBA8, image.Pt(1, l.ImageSide+1))),
		"image format":  errorOf(d.NewImage("i", 9999, size)),
		"empty buffer":  errorOf(d.NewBuffer("b", 0, gpu.Local)),
		"empty group":   pipeline(0, 1, 1),
		"wide group":    pipeline(l.GroupSize[0]+1, 1, 1),
		"invocations":   pipeline(l.Invocations/2+1, 2, 1),
		"shared memory": pipeline(1, 1, l.SharedMemory/4),
		"workgroups":    run(d, func(c *gpu.Commands) { c.Dispatch(r.bindings, image.Pt(1, 1<<32)) }),
	} {
		wantError(t, what, err, device.ErrUnsupported)
	}
	wantError(t, "a huge buffer", errorOf(d.NewBuffer("b", math.MaxInt, gpu.Local)), device.ErrOutOfMemory)
	if after := d.Usage(); after != before {
		t.Errorf("usage went from %+v to %+v", before, after)
	}
	// Some devices bind more than is worth allocating in a test.
	if l.StorageBuffer <= 128<<20 {
		resources := r.resources(r.source, r.target)
		resources[3] = gpu.Resource{Buffer: must(d.NewBuffer("big", l.StorageBuffer+1, gpu.Local))}
		wantError(t, "storage range", r.bindings.Set(resources), device.ErrUnsupported)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	d, m := validated(t), affine(t, device.RGBA8)
	r, foreign := newRig(d, m), newRig(validated(t), m)
	short := must(d.NewBuffer("b", 27, gpu.Mapped))
	set := func(i int, resource gpu.Resource) error {
		resources := r.resources(r.source, r.target)
		resources[i] = resource
		return r.bindings.Set(resources)
	}
	// The frame after the mistake must not be recorded.
	record := func(mistake func(*gpu.Commands)) error {
		return run(d, func(c *gpu.Commands) { mistake(c); r.frame(c) })
	}
	for i, c := range []struct {
		err  error
		want string
	}{
		{must(d.NewBatch(gpu.ComputeQueue)).Submit(), "call Begin"},
		{r.bindings.Set(nil), "has 4 bindings"},
		{set(0, gpu.Resource{Buffer: r.uniforms}), `"source": the resource is missing or of the wrong kind`},
		{set(0, gpu.Resource{Image: foreign.source}), "another device"},
		{set(1, gpu.Resource{Image: must(d.NewImage("deep", device.RGBA16F, size))}), "made for rgba8"},
		{set(2, gpu.Resource{Buffer: r.uniforms, Offset: 4}), "multiple of 256"},
		{set(2, gpu.Resource{Buffer: r.uniforms, Size: -1}), "negative"},
		{set(3, gpu.Resource{Buffer: r.uniforms, Offset: 512}), "do not fit"},
		{set(3, gpu.Resource{Buffer: r.uniforms, Offset: 256, Size: math.MaxInt}), "do not fit"},
		{record(func(c *gpu.Commands) { c.Dispatch(nil, groups) }), "nil"},
		{record(func(c *gpu.Commands) { c.Dispatch(must(r.pipeline.NewBindings()), groups) }), "missing"},
		{record(func(c *gpu.Commands) { c.Dispatch(foreign.bindings, groups) }), "another device"},
		{record(func(c *gpu.Commands) { c.Barrier(0, gpu.Compute, nil) }), "nil"},
		{record(func(c *gpu.Commands) { c.Upload(r.source, nil, 0, 1) }), "nil"},
		{record(func(c *gpu.Commands) { c.Upload(r.source, r.staging, 2, 2) }), "no rows 2 to 2"},
		{record(func(c *gpu.Commands) { c.Download(r.staging, r.source, 0, 6) }), "no rows 0 to 6"},
		{record(func(c *gpu.Commands) { c.Download(short, r.source, 0, 1) }), "do not fit"},
		{record(func(c *gpu.Commands) { c.Update(r.uniforms, make([]uint32, 129)) }), "do not fit"},
		{record(func(c *gpu.Commands) { c.CopyBuffer(r.uniforms, r.staging) }), "do not fit"},
		{record(func(c *gpu.Commands) { c.StartTimer(nil) }), "nil"},
		{record(func(c *gpu.Commands) { c.Mark(must(d.NewTimer(1))) }), "not been started"},
		{record(func(c *gpu.Commands) { r.frame(c); c.Mark(r.timer) }), "no room"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, c.err, c.want)
		}
	}
	wantError(t, "a frame after them all", run(d, r.frame), nil)
}
