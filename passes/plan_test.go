package passes_test

import (
	"cmp"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/passes"
)

// planOf plans a chain at 1080p, unless the layout has a size. The auxiliary inputs are floats of that size.
func planOf(t *testing.T, text string, l compute.Layout, o compute.Options, auxiliary ...string) *compute.Plan {
	t.Helper()
	chain, err := demo.Example(text)
	check(t, err)
	l.Size = cmp.Or(l.Size, image.Pt(1920, 1080))
	inputs := compute.Layouts{compute.Color: l}
	for _, name := range auxiliary {
		inputs[name] = compute.Layout{Size: l.Size, Format: compute.Gray32F}
	}
	plan, err := compute.Compile(chain.Build, inputs, o)
	check(t, err)
	return plan
}

func wantDispatches(t *testing.T, text string, l compute.Layout, want int) {
	t.Helper()
	if got := len(planOf(t, text, l, compute.Options{}).Steps); got != want {
		t.Errorf("%s takes %d dispatches for %v, want %d", text, got, l.Format, want)
	}
}

func times(n int, effect string) string { return effect + strings.Repeat(","+effect, n-1) }

func TestDispatchCounts(t *testing.T) {
	for text, want := range map[string]int{
		"copy":                            1,
		"color,gaussian=0,boxblur=0,copy": 1,
		times(8, "color=1.1"):             1,
		"color=1.1,motionblur,color=0.9":  1,
		"color=1.1,edge,color=0.9":        1,
		"color=1.1,gaussian=4,color=0.9":  2,
		"tonemap,color=1.1,lut=warm.cube,vignette,grain,dither": 1,
		"bloom":                                4,
		"color=1.1,bloom,color=0.9,gaussian=2": 5,
	} {
		for _, tuning := range tunings {
			for _, alpha := range []compute.Alpha{compute.Opaque, compute.Straight,
				compute.Premultiplied, compute.DataAlpha} {
				got := len(planOf(t, text, compute.Layout{Alpha: alpha}, compute.Options{Tuning: tuning}).Steps)
				if got > want {
					t.Errorf("%s, %v, alpha %d: %d dispatches, want at most %d", text, tuning, alpha, got, want)
				}
			}
		}
	}
}

func TestUnoptimizedPlansAreBlits(t *testing.T) {
	for text, want := range map[string]int{"bloom": 8, times(3, "color"): 3} {
		plan := planOf(t, text, compute.Layout{Alpha: compute.Opaque}, compute.Options{NoOptimize: true})
		if len(plan.Steps) != want || plan.Barriers() != want-1 {
			t.Errorf("%s: %d dispatches and %d barriers, want %d dispatches", text, len(plan.Steps), plan.Barriers(), want)
		}
	}
}

func TestLongChainsReuseImages(t *testing.T) {
	for _, blur := range []string{"gaussian=4", "gaussian=32", "boxblur=40", "spreadblur", "pyramidblur"} {
		for _, tuning := range tunings {
			memory := func(n int) int64 {
				return planOf(t, times(n, blur), bytes8, compute.Options{Tuning: tuning}).Bytes(compute.Transient)
			}
			if three, twenty := memory(3), memory(20); twenty > three {
				t.Errorf("%s, %v: twenty take %d bytes, and three %d", blur, tuning, twenty, three)
			}
		}
	}
}

// copiesMoved is the bytes that a chain's dispatches move at 4K in the gpu tuning, over those of a copy.
func copiesMoved(t *testing.T, text string, auxiliary ...string) (copies float64, dispatches int) {
	t.Helper()
	l := compute.Layout{Size: image.Pt(3840, 2160)}
	plan := planOf(t, text, l, compute.Options{Tuning: compute.GPU}, auxiliary...)
	for _, step := range plan.Steps {
		copies += float64(step.Bytes) / float64(2*l.Bytes())
	}
	return copies, len(plan.Steps)
}

func TestBytesMovedOnAGPU(t *testing.T) {
	for _, blur := range []string{"gaussian=0.5", "gaussian=6", "boxblur=1", "boxblur=18"} {
		if copies, dispatches := copiesMoved(t, "color=1.1,"+blur+",tonemap,vignette"); copies != 1 || dispatches != 1 {
			t.Errorf("%s and its neighbours move %.2f copies in %d dispatches", blur, copies, dispatches)
		}
	}
	if copies, _ := copiesMoved(t, "hdrbloom"); copies > 2 {
		t.Errorf("hdrbloom moves %.2f copies", copies)
	}
	if copies, _ := copiesMoved(t, "skin", "depth", "mask"); copies > 5 {
		t.Errorf("skin moves %.2f copies", copies)
	}
}

// A GPU's time is at best its bytes, so these are limits on the plan, as multiples of the input and the output.
func TestBytesMovedAt4K(t *testing.T) {
	opaque := compute.Layout{Alpha: compute.Opaque}
	for _, c := range []struct {
		chain  string
		layout compute.Layout
		most   float64
	}{
		{"gaussian=4", nv12, 1}, {"boxblur=3", nv12, 1}, {"flip", nv12, 1}, {"scale=1920:filter=lanczos", nv12, 1},
		{"gaussian=4", master, 1}, {"bloom", opaque, 2.1}, {"spreadblur", opaque, 2.15}, {"gaussian=16", opaque, 1.75},
		{"boxblur=64", opaque, 2.05}, {"motionblur", opaque, 3.05},
	} {
		c.layout.Size = image.Pt(3840, 2160)
		plan, err := planview.Suppose(parse(t, c.chain).Build, c.layout, compute.Options{})
		check(t, err)
		var moved int64
		for _, step := range plan.Steps {
			moved += step.Bytes
		}
		if ratio := float64(moved) / float64(plan.Bytes(compute.Input)+plan.Bytes(compute.Output)); ratio > c.most {
			t.Errorf("%s on %v moves %.2f times the frames' bytes, past %g", c.chain, c.layout.Format, ratio, c.most)
		}
	}
}

// BenchmarkSSSMask reports the device time with a disc over a tenth of the picture
// as its mask, over that with a full mask.
func BenchmarkSSSMask(b *testing.B) {
	dev, err := device.Open(device.Options{})
	check(b, err)
	defer func() { check(b, dev.Close()) }()
	src, err := bench.Inputs(b.Context(), dev, compute.Layout{Size: image.Pt(1920, 1080)})
	check(b, err)
	program, err := compute.Load(dev, passes.Chain{passes.SSS{Strength: passes.Set(2000.0)}}.Build,
		compute.Options{Timing: true})
	check(b, err)

	var masks [2]compute.Frame
	for i, radius := range []int{257, 2000} {
		inside := func(x, y int) bool { return (x-960)*(x-960)+(y-540)*(y-540) < radius*radius }
		masks[i] = conform.Frame(spot(1920, 1080, inside, 1), compute.Layout{Format: compute.Gray32F})
	}
	var totals [2]time.Duration
	var timings compute.Timings
	dst := compute.Frames{}
	src[passes.MaskInput] = masks[0]
	check(b, program.Run(b.Context(), dst, src))
	for b.Loop() {
		for i, mask := range masks {
			src[passes.MaskInput] = mask
			check(b, program.Run(b.Context(), dst, src))
			program.Timings(&timings)
			totals[i] += timings.Total()
		}
	}
	b.ReportMetric(float64(totals[0])/float64(totals[1]), "tenth/full")
}
