package passes_test

import (
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	box "github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/passes"
)

// sizeClasses are the numbers that docs/embedding.md says may need other pipelines. Counts always may.
var sizeClasses = []string{
	"bloom=spread", "edge=background", "edge=color", "gaussian=sigma", "pad=color", "rotate=color", "rotate=degrees",
	"spreadblur=spread", "taa=blend",
}

func pipelineKeys(chain passes.Chain, l compute.Layout, tuning compute.Tuning) (keys []string, err error) {
	data := compute.Layout{Size: l.Size, Format: compute.RGBA16F}
	inputs := compute.Layouts{compute.Color: l, "overlay": l, "depth": data, "motion": data, "mask": data}
	// Video stays video here, so an effect at zero is left out of it. One before it takes the picture to RGB.
	if l.Format == compute.NV12 && !chain.Has("gaussian") && !chain.Has("motionblur") {
		chain = append(passes.Chain{passes.Edge{}}, chain...)
	}
	plan, err := compute.Compile(chain.Build, inputs, compute.Options{AnyValues: true, Tuning: tuning})
	for i := 0; err == nil && i < len(plan.Steps); i++ {
		keys = append(keys, box.Open(&plan.Steps[i]).Key())
	}
	return keys, err
}

func TestOnlyCountsAndSizeClassesChangeTheGeneralGraphsPipelines(t *testing.T) {
	var changing []string
	for _, effect := range passes.All() {
		for _, l := range []compute.Layout{
			{Size: image.Pt(1920, 1080), Format: compute.RGBA16F}, {Size: image.Pt(3840, 2160), Format: compute.RGBA8},
			{Size: image.Pt(640, 360), Format: compute.NV12},
		} {
			for _, tuning := range []compute.Tuning{compute.GPU, compute.CPU} {
				changing = append(changing, changingNumbers(t, effect.Example, l, tuning)...)
			}
		}
	}
	if changing = slices.Compact(slices.Sorted(slices.Values(changing))); !slices.Equal(changing, sizeClasses) {
		t.Errorf("these change the pipelines: %q", changing)
	}
}

func changingNumbers(t *testing.T, example string, l compute.Layout, tuning compute.Tuning) (names []string) {
	t.Helper()
	chain, err := demo.Example(example)
	check(t, err)
	first, err := pipelineKeys(chain, l, tuning)
	check(t, err)
	info, _ := passes.Describe(chain[len(chain)-1])
	for _, p := range info.Params {
		if p.Kind != passes.Number && p.Kind != passes.Vector && p.Kind != passes.Colour {
			continue
		}
		for _, v := range []float64{p.Min, 0, 0.01, 0.3, 1, 5, p.Min + (p.Max-p.Min)/3, p.Max} {
			chain, _ := demo.Example(example)
			if passes.Adjust(chain[len(chain)-1], p.Name, slices.Repeat([]float64{v}, max(len(p.Numbers()), 1))...) != nil {
				continue
			}
			keys, err := pipelineKeys(chain, l, tuning)
			if err == nil && slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(first, key) }) {
				names = append(names, fmt.Sprint(info.Name, "=", p.Name))
			}
		}
	}
	return names
}

func TestAnEffectAtZeroChangesNothingInTheGeneralGraph(t *testing.T) {
	lut := write(t, t.TempDir(), "a.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
	colours := draw(24, 16, func(x, y int) pixel { return pixel{float64(x) / 8, float64(y%5) / 5, float64((x+y)%3) / 2, 1} })
	video := compute.NewFrame(compute.Layout{Size: image.Pt(24, 16), Format: compute.NV12})
	for _, plane := range video.Planes {
		for i := range plane.Pix {
			plane.Pix[i] = byte(i * 37)
		}
	}
	for text := range strings.FieldsSeq(`aberration=0 bloom=intensity=0 boxblur=0 color gaussian=0 grain=0 hdrbloom=intensity=0
		hue=0 denoise=0 sharpen=0 tonemap=none vignette=0 whitebalance curves dof=aperture=0 skin=width=0 blend=opacity=0:with=color
		lut=` + lut + ":strength=0") {
		for _, tuning := range []compute.Tuning{compute.GPU, compute.CPU} {
			r := newRig(t, text, floats, compute.Options{AnyValues: true, Tuning: tuning}).with("depth", hashed(24, 16))
			wantSame(t, text, r.run(colours), colours, 1e-3)
		}
		r := newRig(t, text, video.Layout, compute.Options{AnyValues: true}).with("depth", hashed(24, 16))
		if got := r.convert(video, compute.Frames{}); !reflect.DeepEqual(got.Planes, video.Planes) {
			t.Errorf("%s changes a video's samples", text)
		}
	}
}
