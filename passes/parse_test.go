package passes_test

import (
	"errors"
	"image"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "copy",
		"gaussian=4":                           "gaussian=sigma=4",
		" Gaussian = SIGMA = 4 : radius = 2 ":  "gaussian=sigma=4:radius=2",
		"copy , bloom,color=saturation=0":      "copy,bloom,color=saturation=0",
		"edge=color=Gold:background=#20304080": "edge=color=#ffd700:background=#20304080",
		"edge=operator=ROBERTS:luma='1/0/.5'":  "edge=operator=roberts:luma=1/0/0.5",
		"edge=color=#abc:background=#F808":     "edge=color=#aabbcc:background=#ff880088",
		"scale=height=1e2":                     "scale=height=100",
	} {
		if chain, err := passes.Parse(text); err != nil || chain.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, chain, err, want)
		}
	}
}

var wrongChains = map[string]string{
	"gausian=4":                  `did you mean "gaussian"`,
	"gaussian=sigm=4":            `did you mean "sigma"`,
	"gaussian=300":               "sigma must be from 0 to 256, not 300",
	"gaussian=nan":               "must be a number",
	"gaussian=1,5":               "decimal comma",
	"gaussian=4:12":              "radius=12",
	"gaussian:4":                 "followed by =",
	"gaussian=1:sigma=2":         "given twice",
	"boxblur=1.5":                "whole number",
	"bloom,,edge":                "effect 2 of the chain is empty",
	"edge=color=nope":            "CSS colour name",
	"edge=operator=canny":        "one of sobel, prewitt, scharr, roberts",
	"edge=luma=1/2":              "three numbers",
	"edge=color='red":            "not closed",
	"scale":                      "give a width",
	"scale=0":                    "from 1 to 32768",
	"copy=1":                     "takes no parameters",
	strings.Repeat("copy,", 300): "limit of 256 effects",
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range wrongChains {
		if _, err := passes.Parse(text); !errors.Is(err, passes.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.40q): %v; want %q", text, err, want)
		}
	}
}

func TestATypedValueIsCheckedToo(t *testing.T) {
	inputs := compute.Layouts{compute.Color: {Size: image.Pt(8, 8)}}
	for _, e := range []passes.Effect{passes.Gaussian{Sigma: passes.Set(-1.0)}, passes.Edge{Operator: 9}, passes.Scale{}} {
		if _, err := compute.Compile(passes.Chain{e}.Build, inputs, compute.Options{}); !errors.Is(err, passes.ErrInvalid) {
			t.Errorf("%+v: %v", e, err)
		}
	}
}

func TestAnUnsetParameterKeepsItsDefault(t *testing.T) {
	chain := passes.Chain{passes.Color{Brightness: passes.Set(1.25)}}
	got := rigOf(t, chain.Build, floats, compute.Options{}).run(flat(1, 1, pixel{.8, .4, .2, 1}))
	wantFlat(t, "color", got, pixel{1, .5, .25, 1}, 1e-6)
}

func FuzzParse(f *testing.F) {
	for text := range wrongChains {
		f.Add(text)
	}
	for _, effect := range passes.All() {
		f.Add(effect.Example)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chain, err := passes.Parse(text)
		if err != nil {
			return
		}
		if again, err := passes.Parse(chain.String()); err != nil || again.String() != chain.String() {
			t.Errorf("%q is written as %q, which reads as %v, %v", text, chain, again, err)
		}
	})
}

func TestNilAndZeroValuesAreErrors(t *testing.T) {
	inputs := compute.Layouts{compute.Color: {Size: image.Pt(8, 8)}}
	for _, e := range []passes.Effect{
		nil, (*passes.Color)(nil), (*passes.Preset)(nil), passes.LUT{}, passes.LUT{Cube: &passes.Cube{}},
		passes.Shader{}, passes.Shader{Code: &passes.ShaderCode{}}, passes.CameraMotionBlur{},
	} {
		chain := passes.Chain{e}
		if _, err := compute.Compile(chain.Build, inputs, compute.Options{}); err == nil ||
			chain.PreRoll().Frames != 0 || len(chain.Files()) > 1 {
			t.Errorf("%v compiles", chain.String())
		}
	}
}
