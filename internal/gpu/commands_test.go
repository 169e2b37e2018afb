package gpu_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/link"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/spirv"
)

func ramp(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(i%251 + 1)
	}
	return b
}

func TestDispatchStoresEveryFormat(t *testing.T) {
	d, le := validated(t), binary.LittleEndian
	single := func(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }
	for _, c := range []struct {
		format   device.Format
		channels int
		read     func([]byte) float32
	}{
		{device.RGBA8, 4, func(b []byte) float32 { return float32(b[0]) / 255 }},
		{device.RGBA16, 4, func(b []byte) float32 { return float32(le.Uint16(b)) / 65535 }},
		{device.RGBA16F, 4, func(b []byte) float32 { return float16.Frombits(le.Uint16(b)).Float32() }},
		{device.RGBA32F, 4, single},
		{device.R32F, 1, single},
	} {
		r := newRig(d, affine(t, c.format))
		in := ramp(4 * size.X * size.Y)
		copy(r.staging.Bytes(), in)
		wantError(t, c.format.String(), run(d, r.frame), nil)
		for i, sample := range slices.Collect(slices.Chunk(r.staging.Bytes(), c.format.Size()/c.channels)) {
			// A half below 1 has steps of 2⁻¹¹, and may be rounded either way.
			if got, want := c.read(sample), 1-float32(in[i*4/c.channels])/255; !(max(got-want, want-got) <= 1.0/2048) {
				t.Fatalf("%v: sample %d is %v, want %v", c.format, i, got, want)
			}
		}
	}
}

func TestRowsMoveInBands(t *testing.T) {
	d := validated(t)
	row := size.X * device.RGBA16.Size()
	img, band := must(d.NewImage("tall", device.RGBA16, size)), must(d.NewBuffer("band", 3*row, gpu.Mapped))
	move := func(record func(*gpu.Commands)) {
		wantError(t, "moving rows", run(d, func(c *gpu.Commands) {
			record(c)
			c.Barrier(gpu.Transfer, gpu.Transfer|gpu.CPU)
		}), nil)
	}
	download := func() (all []byte) {
		for top := 0; top < size.Y; top += 3 {
			bottom := min(top+3, size.Y)
			move(func(c *gpu.Commands) { c.Download(band, img, top, bottom) })
			all = append(all, band.Bytes()[:(bottom-top)*row]...)
		}
		return all
	}
	want := ramp(size.Y * row)
	move(func(c *gpu.Commands) { c.Barrier(0, gpu.Transfer, img) })
	for top := 0; top < size.Y; top += 2 {
		copy(band.Bytes(), want[top*row:])
		move(func(c *gpu.Commands) { c.Upload(img, band, top, min(top+2, size.Y)) })
	}
	if got := download(); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	move(func(c *gpu.Commands) { c.Clear(img) })
	if got := download(); !bytes.Equal(got, make([]byte, len(want))) {
		t.Errorf("after Clear: %v", got)
	}
}

func TestUpdateAndCopyBuffer(t *testing.T) {
	d := validated(t)
	values := make([]uint32, 40000) // more than two update commands hold
	for i := range values {
		values[i] = uint32(i)
	}
	n := 4 * len(values)
	local, out := must(d.NewBuffer("local", n, gpu.Local)), must(d.NewBuffer("out", n, gpu.Mapped))
	wantError(t, "run", run(d, func(c *gpu.Commands) {
		c.Update(local, values)
		c.Update(local, nil)
		c.Barrier(gpu.Transfer, gpu.Transfer)
		c.CopyBuffer(out, local)
		c.Barrier(gpu.Transfer, gpu.CPU)
	}), nil)
	if !bytes.Equal(out.Bytes(), must(binary.Append(nil, binary.LittleEndian, values))) {
		t.Error("the words did not come back")
	}
	if local.Bytes() != nil {
		t.Error("a local buffer is mapped")
	}
}

func TestTimerGivesASpanForEachMark(t *testing.T) {
	r := newRig(validated(t), affine(t, device.RGBA8))
	spans := must(r.timer.Spans(nil))
	for frame := 1; frame <= 2; frame++ {
		wantError(t, "run", run(r.dev, r.frame), nil)
		spans = must(r.timer.Spans(spans))
		if len(spans) != 2*frame || slices.Min(spans) < 0 || slices.Max(spans) == 0 {
			t.Errorf("after frame %d the spans are %v", frame, spans)
		}
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	gputest.SkipUnderRace(t)
	r := newRig(validated(t), affine(t, device.RGBA8))
	batch, spans := must(r.dev.NewBatch(gpu.ComputeQueue)), make([]time.Duration, 0, 2)
	there, back := r.resources(r.source, r.target), r.resources(r.target, r.source)
	allocations := testing.AllocsPerRun(20, func() {
		must(0, r.bindings.Set(back))
		must(0, r.bindings.Set(there))
		c := must(batch.Begin())
		r.frame(c)
		c.Barrier(gpu.Transfer, gpu.Transfer)
		c.Clear(r.target)
		c.CopyBuffer(r.staging, r.uniforms)
		must(0, batch.Submit())
		must(0, batch.Wait())
		must(r.timer.Spans(spans))
	})
	if allocations != 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}

// Each must be caught before it reaches Vulkan, or validation fails the test.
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
