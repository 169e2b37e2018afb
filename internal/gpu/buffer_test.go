package gpu_test

import (
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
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
	for range 200 {
		must(d.NewImage("i", device.RGBA8, size))
		must(d.NewBuffer("b", 100, gpu.Local))
	}
	if u := d.Usage(); u.Objects != 400 || u.Reserved != 2*block {
		t.Errorf("got %+v, want one block for images and one for buffers", u)
	}
}
