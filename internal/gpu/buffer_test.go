package gpu_test

import (
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
)

const block = 32 << 20

func TestBuffersNeverOverlap(t *testing.T) {
	d := validated(t)
	start := func(b *gpu.Buffer) uintptr { return uintptr(unsafe.Pointer(&b.Bytes()[0])) }
	end := func(b *gpu.Buffer) uintptr { return start(b) + uintptr(b.Size()) }
	rapid.Check(t, func(t *rapid.T) {
		var slots [8]*gpu.Buffer
		sizes := rapid.OneOf(rapid.IntRange(1, 1000), rapid.SampledFrom([]int{block / 4, block / 2, block/2 + 1, block}))
		defer func() {
			for _, b := range slots {
				b.Close()
			}
			if u := d.Usage(); u.Objects != 0 || u.Bytes != 0 || u.Reserved > block {
				t.Errorf("with all closed, the device holds %+v", u)
			}
		}()
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(slots)-1), 1, 20).Draw(t, "slots") {
			slots[i].Close()
			b := must(d.NewBuffer("b", sizes.Draw(t, "size"), gpu.Mapped))
			slots[i] = b
			b.Bytes()[b.Size()-1] = 1 // faults unless it is mapped
			for j, other := range slots {
				if j != i && other != nil && start(b) < end(other) && start(other) < end(b) {
					t.Fatalf("buffer %d overlaps %d", i, j)
				}
			}
		}
	})
}

func TestSmallObjectsShareABlock(t *testing.T) {
	d := validated(t)
	for range 20 {
		must(d.NewImage("i", device.RGBA8, size))
		must(d.NewBuffer("b", 100, gpu.Local))
	}
	if u := d.public.MemoryUsage(); u.Used < 20*(100+4*7*5) || u.Reserved != 512<<10 || u.Allocations != 2 {
		t.Errorf("got %+v, want one small block for images and one for buffers", u)
	}
}

func TestManyObjectsShareABlockThatGrowsWithTheNeed(t *testing.T) {
	d := validated(t)
	for range 1000 {
		must(d.NewBuffer("b", 64<<10, gpu.Local))
		if u := d.public.MemoryUsage(); u.Reserved > max(2*u.Used, 256<<10) {
			t.Fatalf("%+v reserves over twice what it uses", u)
		}
	}
	// The first two have 256 KiB, and each of the rest doubles the total, up to 64 MiB.
	if u := d.public.MemoryUsage(); u.Used != 1000<<16 || u.Allocations != 9 {
		t.Errorf("got %+v, want 9 allocations", u)
	}
}

func TestAHostsIncoherentMemoryOnADiscreteGPU(t *testing.T) {
	discrete.GPU{}.Use(t)
	h := hosttest.New(t)
	h.UseAllocator()
	d := gpu.Of(h.Device)
	from, to := must(d.NewBuffer("from", 301, gpu.Cached)), must(d.NewBuffer("to", 301, gpu.Cached))
	from.Bytes()[300] = 7
	wantError(t, "Flush", from.Flush(), nil)
	var c gpu.Commands
	c.Attach(d, h.Begin(0))
	c.CopyBuffer(to, from)
	c.Barrier(gpu.Transfer, gpu.CPU)
	h.Submit(0)
	h.Finish()
	stale := to.Bytes()[300]
	wantError(t, "Invalidate", to.Invalidate(), nil)
	if got := to.Bytes()[300]; stale == 7 || got != 7 {
		t.Errorf("the last byte was %d, and then %d", stale, got)
	}
}
