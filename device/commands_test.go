package device_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/device"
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
	d, m, le := gputest.Open(t), compile(t, affine), binary.LittleEndian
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
		r := newRig(d, m, c.format, spirv.Constant{ID: 5, Value: math.MaxUint32})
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
	d := gputest.Open(t)
	row := size.X * device.RGBA16.Size()
	img, band := must(d.NewImage("tall", device.RGBA16, size)), must(d.NewBuffer("band", 3*row, device.Mapped))
	move := func(record func(*device.Commands)) {
		wantError(t, "moving rows", run(d, func(c *device.Commands) {
			record(c)
			c.Barrier(device.Transfer, device.Transfer|device.CPU)
		}), nil)
	}
	download := func() (all []byte) {
		for top := 0; top < size.Y; top += 3 {
			bottom := min(top+3, size.Y)
			move(func(c *device.Commands) { c.Download(band, img, top, bottom) })
			all = append(all, band.Bytes()[:(bottom-top)*row]...)
		}
		return all
	}
	want := ramp(size.Y * row)
	move(func(c *device.Commands) { c.Barrier(0, device.Transfer, img) })
	for top := 0; top < size.Y; top += 2 {
		copy(band.Bytes(), want[top*row:])
		move(func(c *device.Commands) { c.Upload(img, band, top, min(top+2, size.Y)) })
	}
	if got := download(); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	move(func(c *device.Commands) { c.Clear(img) })
	if got := download(); !bytes.Equal(got, make([]byte, len(want))) {
		t.Errorf("after Clear: %v", got)
	}
}

func TestUpdateAndCopyBuffer(t *testing.T) {
	d := gputest.Open(t)
	values := make([]float32, 40000) // more than two update commands hold
	for i := range values {
		values[i] = float32(i)
	}
	n := 4 * len(values)
	local, out := must(d.NewBuffer("local", n, device.Local)), must(d.NewBuffer("out", n, device.Mapped))
	wantError(t, "run", run(d, func(c *device.Commands) {
		c.Update(local, values)
		c.Update(local, nil)
		c.Barrier(device.Transfer, device.Transfer)
		c.CopyBuffer(out, 0, local, 12, n-12)
		c.CopyBuffer(out, n-12, local, 0, 12)
		c.CopyBuffer(out, n, local, n, 0)
		c.Barrier(device.Transfer, device.CPU)
	}), nil)
	if !bytes.Equal(out.Bytes(), must(binary.Append(nil, binary.LittleEndian, slices.Concat(values[3:], values[:3])))) {
		t.Error("the numbers did not come back rotated by three")
	}
	if local.Bytes() != nil {
		t.Error("a local buffer is mapped")
	}
}

func TestPaddedPushConstants(t *testing.T) {
	d := gputest.Open(t)
	m := compile(t, `layout(push_constant) uniform P { mat3 m; };
		layout(binding = 0) writeonly buffer B { float last; };
		void main() { last = m[2][2]; }`)
	out, b := must(d.NewBuffer("out", 4, device.Mapped)), must(must(d.Pipeline(m, nil, nil)).NewBindings())
	wantError(t, "Set", b.Set([]device.Resource{{Buffer: out}}), nil)
	wantError(t, "run", run(d, func(c *device.Commands) {
		c.Dispatch(b, []uint32{10: math.Float32bits(7), 11: 0}, image.Pt(1, 1))
		c.Barrier(device.Compute, device.CPU)
	}), nil)
	if got := math.Float32frombits(binary.LittleEndian.Uint32(out.Bytes())); got != 7 {
		t.Errorf("got %v, want 7", got)
	}
}

func TestTimerGivesASpanForEachMark(t *testing.T) {
	r := newRig(gputest.Open(t), compile(t, affine), device.RGBA8)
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
	r := newRig(gputest.Open(t), compile(t, affine), device.RGBA8)
	batch, spans := must(r.dev.NewBatch()), make([]time.Duration, 0, 2)
	there, back := r.resources(r.source, r.target), r.resources(r.target, r.source)
	allocations := testing.AllocsPerRun(20, func() {
		must(0, r.bindings.Set(back))
		must(0, r.bindings.Set(there))
		c := must(batch.Begin())
		r.frame(c)
		c.Barrier(device.Transfer, device.Transfer)
		c.Clear(r.target)
		c.CopyBuffer(r.numbers, 0, r.numbers, 4, 4)
		must(0, batch.Submit())
		must(0, batch.Wait())
		must(r.timer.Spans(spans))
	})
	if allocations != 0 {
		t.Errorf("%v allocations a frame", allocations)
	}
}
