package device_test

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/spirv"
)

// Every mistake here must be caught before it reaches Vulkan, or validation
// fails the test.

func TestLimitsAreRefused(t *testing.T) {
	d := gputest.Open(t)
	l, r := d.Info().Limits, newRig(d, compile(t, affine), device.RGBA8)
	sized := compile(t, `layout(local_size_x_id = 0, local_size_y_id = 1) in;
		layout(constant_id = 2) const int N = 1;
		shared float s[N + 1];
		void main() { s[0] = 1; }`)
	pipeline := func(x, y, n int) error {
		return errorOf(d.Pipeline(sized, []spirv.Constant{{ID: 0, Value: uint32(x)}, {ID: 1, Value: uint32(y)}, {ID: 2, Value: uint32(n)}}, nil))
	}
	wantError(t, "all the shared memory", pipeline(l.Invocations/2, 2, l.SharedMemory/4-1), nil)
	pushy := compile(t, fmt.Sprintf("layout(push_constant) uniform P { float a[%d]; }; shared float s; void main() { s = a[0]; }", l.PushConstants/4+1))
	before := d.Usage()
	for what, err := range map[string]error{
		"no width":       errorOf(d.NewImage("i", device.RGBA8, image.Pt(0, 1))),
		"too tall":       errorOf(d.NewImage("i", device.RGBA8, image.Pt(1, l.ImageSide+1))),
		"image format":   errorOf(d.NewImage("i", 9999, size)),
		"empty buffer":   errorOf(d.NewBuffer("b", 0, device.Local)),
		"empty group":    pipeline(0, 1, 1),
		"wide group":     pipeline(l.GroupSize[0]+1, 1, 1),
		"invocations":    pipeline(l.Invocations/2+1, 2, 1),
		"shared memory":  pipeline(1, 1, l.SharedMemory/4),
		"push constants": errorOf(d.Pipeline(pushy, nil, nil)),
		"storage format": errorOf(d.Pipeline(sized, nil, []device.Format{9999})),
		"workgroups":     run(d, func(c *device.Commands) { c.Dispatch(r.bindings, push, image.Pt(1, 1<<32)) }),
	} {
		wantError(t, what, err, device.ErrUnsupported)
	}
	wantError(t, "a huge buffer", errorOf(d.NewBuffer("b", math.MaxInt, device.Local)), device.ErrOutOfMemory)
	if after := d.Usage(); after != before {
		t.Errorf("usage went from %+v to %+v", before, after)
	}
	// Some devices bind more than is worth allocating in a test.
	if l.StorageBuffer <= 128<<20 {
		resources := r.resources(r.source, r.target)
		resources[3] = device.Resource{Buffer: must(d.NewBuffer("big", l.StorageBuffer+1, device.Local))}
		wantError(t, "storage range", r.bindings.Set(resources), device.ErrUnsupported)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	d, m := gputest.Open(t), compile(t, affine)
	r, foreign := newRig(d, m, device.RGBA8), newRig(gputest.Open(t), m, device.RGBA8)
	set := func(i int, resource device.Resource) error {
		resources := r.resources(r.source, r.target)
		resources[i] = resource
		return r.bindings.Set(resources)
	}
	// The frame after the mistake must not be recorded.
	record := func(mistake func(*device.Commands)) error {
		return run(d, func(c *device.Commands) { mistake(c); r.frame(c) })
	}
	for i, c := range []struct {
		err  error
		want string
	}{
		{errorOf(d.Pipeline(nil, nil, nil)), "needs a module"},
		{errorOf(d.Pipeline(m, []spirv.Constant{{ID: 5}, {ID: 5}}, nil)), "constant 5 is set twice"},
		{must(d.NewBatch()).Submit(), "call Begin"},
		{r.bindings.Set(nil), "has 4 bindings"},
		{set(0, device.Resource{Buffer: r.numbers}), `"source": the resource is missing or of the wrong kind`},
		{set(0, device.Resource{Image: foreign.source}), "another device"},
		{set(1, device.Resource{Image: must(d.NewImage("deep", device.RGBA16F, size))}), "made for rgba8"},
		{set(2, device.Resource{Buffer: r.numbers, Offset: 4}), "multiple of 256"},
		{set(2, device.Resource{Buffer: r.numbers, Size: -1}), "negative"},
		{set(3, device.Resource{Buffer: r.numbers, Offset: 512}), "do not fit"},
		{set(3, device.Resource{Buffer: r.numbers, Offset: 256, Size: math.MaxInt}), "do not fit"},
		{record(func(c *device.Commands) { c.Dispatch(nil, push, groups) }), "nil"},
		{record(func(c *device.Commands) { c.Dispatch(must(r.pipeline.NewBindings()), push, groups) }), "missing"},
		{record(func(c *device.Commands) { c.Dispatch(foreign.bindings, push, groups) }), "another device"},
		{record(func(c *device.Commands) { c.Dispatch(r.bindings, nil, groups) }), "4 bytes of push constants"},
		{record(func(c *device.Commands) { c.Barrier(0, device.Compute, nil) }), "nil"},
		{record(func(c *device.Commands) { c.Upload(r.source, nil, 0, 1) }), "nil"},
		{record(func(c *device.Commands) { c.Upload(r.source, r.staging, 2, 2) }), "no rows 2 to 2"},
		{record(func(c *device.Commands) { c.Download(r.staging, r.source, 0, 6) }), "no rows 0 to 6"},
		{record(func(c *device.Commands) { c.Download(must(d.NewBuffer("b", 27, device.Mapped)), r.source, 0, 1) }), "do not fit"},
		{record(func(c *device.Commands) { c.Update(r.numbers, make([]float32, 129)) }), "do not fit"},
		{record(func(c *device.Commands) { c.CopyBuffer(r.numbers, -1, r.staging, 0, 4) }), "do not fit"},
		{record(func(c *device.Commands) { c.CopyBuffer(r.numbers, 0, r.numbers, 3, 4) }), "overlap"},
		{record(func(c *device.Commands) { c.StartTimer(nil) }), "nil"},
		{record(func(c *device.Commands) { c.Mark(must(d.NewTimer(1))) }), "not been started"},
		{record(func(c *device.Commands) { r.frame(c); c.Mark(r.timer) }), "no room"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, c.err, c.want)
		}
	}
	wantError(t, "a frame after them all", run(d, r.frame), nil)
}
