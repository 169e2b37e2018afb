package compute_test

import (
	"context"
	"fmt"
	"image"
	"io"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/vk"
)

func TestStreamsOnEveryKindOfDiscreteGPU(t *testing.T) {
	const effects, frames = "gaussian=1,motionblur", 9
	layouts := []compute.Layout{{Size: image.Pt(700, 300)}, {Size: small.Size, Format: compute.YUV420}}
	want := map[compute.Layout][]compute.Frame{}
	for _, l := range layouts {
		p := load(t, chain(effects), compute.Options{})
		for n := range uint64(frames) {
			want[l] = append(want[l], run(t, p, noise(l, n), l))
		}
	}
	for _, kind := range []discrete.GPU{
		{}, {TransferQueues: 1}, {TransferQueues: 2, NoCached: true}, {TransferQueues: 2, HeapMiB: 3},
	} {
		t.Run(fmt.Sprintf("%+v", kind), func(t *testing.T) {
			kind.Use(t)
			dev := gputest.Open(t)
			if info := dev.Info(); info.Type != device.Discrete || info.TransferQueue != (kind.TransferQueues > 0) {
				t.Fatalf("the device is %+v", info)
			}
			for _, l := range layouts {
				p := loadOn(t, dev, chain(effects), compute.Options{})
				submissions := calls("vkQueueSubmit", func() {
					must(p.Stream(t.Context(), compute.Stream{
						Inputs: compute.Layouts{compute.Color: l}, Outputs: compute.Layouts{compute.Color: l},
						Fill: func(_ context.Context, n int, in compute.Frames) error {
							if n == frames {
								return io.EOF
							}
							return in[compute.Color].CopyFrom(noise(l, uint64(n)))
						},
						Drain: func(_ context.Context, n int, out compute.Frames) error {
							got := compute.NewFrame(l)
							err := got.CopyFrom(out[compute.Color])
							wantSame(t, fmt.Sprint(l.Format, " frame ", n), got, want[l][n], 1)
							return err
						},
					}))
				})
				if perFrame := 1 + 2*min(kind.TransferQueues, 1); submissions != perFrame*frames {
					t.Errorf("%d submissions, want %d a frame", submissions, perFrame)
				}
			}
		})
	}
}

func TestEachFailedCallOnADiscreteGPU(t *testing.T) {
	discrete.GPU{TransferQueues: 2}.Use(t)
	dev := gputest.Open(t)
	work := func() error {
		p, err := compute.Load(dev, chain("copy"), compute.Options{})
		if err != nil {
			return err
		}
		defer p.Close()
		_, err = p.Stream(t.Context(), counting(2, func(int, byte) error { return nil }))
		return err
	}
	check(t, work())
	failEachCall(t, []vk.Result{vk.ErrorUnknown}, work)
}

func TestReadingBackPrefersCachedMemory(t *testing.T) {
	for _, full := range []bool{false, true} {
		discrete.GPU{NoCached: full}.Use(t)
		p := loadOn(t, gputest.Open(t), chain("copy"), compute.Options{})
		// The driver's cached memory is its only kind that is not coherent.
		cached := calls("vkInvalidateMappedMemoryRanges",
			func() { wantSame(t, "a copy", run(t, p, noise(small, 1), small), noise(small, 1), 0) }) > 0
		if cached == full {
			t.Errorf("cached memory is full: %v; it was used: %v", full, cached)
		}
	}
}
