package passes_test

import (
	"image"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
)

func planOf(t *testing.T, text string, l compute.Layout, o compute.Options) *compute.Plan {
	t.Helper()
	chain, err := demo.Example(text)
	if err != nil {
		t.Fatal(err)
	}
	l.Size = image.Pt(1920, 1080)
	plan, err := compute.Compile(chain.Build, compute.Layouts{compute.Color: l}, o)
	if err != nil {
		t.Fatal(err)
	}
	return plan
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
	chain, err := demo.Example(text)
	if err != nil {
		t.Fatal(err)
	}
	l := compute.Layout{Size: image.Pt(3840, 2160)}
	inputs := compute.Layouts{compute.Color: l}
	for _, name := range auxiliary {
		inputs[name] = compute.Layout{Size: l.Size, Format: compute.Gray32F}
	}
	plan, err := compute.Compile(chain.Build, inputs, compute.Options{Tuning: compute.GPU})
	if err != nil {
		t.Fatal(err)
	}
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
