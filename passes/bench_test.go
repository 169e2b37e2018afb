package passes_test

import (
	"image"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

// BenchmarkSSSMask reports the device time with a disc over a tenth of the picture
// as its mask, over that with a full mask.
func BenchmarkSSSMask(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	dev, err := device.Open(device.Options{})
	check(err)
	defer func() { check(dev.Close()) }()
	src, err := bench.Inputs(b.Context(), dev, compute.Layout{Size: image.Pt(1920, 1080)})
	check(err)
	program, err := compute.Load(dev, passes.Chain{passes.SSS{Strength: passes.Set(2000.0)}}.Build,
		compute.Options{Timing: true})
	check(err)

	var masks [2]compute.Frame
	for i, radius := range []int{257, 2000} {
		masks[i] = conform.Frame(draw(1920, 1080, func(x, y int) pixel {
			if (x-960)*(x-960)+(y-540)*(y-540) < radius*radius {
				return grey(1)
			}
			return grey(0)
		}), compute.Layout{Format: compute.Gray32F})
	}
	var totals [2]time.Duration
	var timings compute.Timings
	dst := compute.Frames{}
	src[passes.MaskInput] = masks[0]
	check(program.Run(b.Context(), dst, src))
	for b.Loop() {
		for i, mask := range masks {
			src[passes.MaskInput] = mask
			check(program.Run(b.Context(), dst, src))
			program.Timings(&timings)
			totals[i] += timings.Total()
		}
	}
	b.ReportMetric(float64(totals[0])/float64(totals[1]), "tenth/full")
}
