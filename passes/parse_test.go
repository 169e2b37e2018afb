package passes_test

import (
	"errors"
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
		"crop=0/0/300.00000000000006/1":        "crop=rect=0/0/300/1",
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

// wantInvalid checks that chain text is refused as a mistake in the chain, and returns the message.
func wantInvalid(t *testing.T, text, want string) string {
	t.Helper()
	_, err := passes.Parse(text)
	if !errors.Is(err, passes.ErrInvalid) {
		t.Fatalf("Parse(%.40q): %v; want an invalid effect", text, err)
	}
	wantError(t, err, want)
	return err.Error()
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range wrongChains {
		wantInvalid(t, text, want)
	}
}

func TestATypedValueIsCheckedToo(t *testing.T) {
	for _, e := range []passes.Effect{passes.Gaussian{Sigma: passes.Set(-1.0)}, passes.Edge{Operator: 9}, passes.Scale{}} {
		if _, err := compile(passes.Chain{e}); !errors.Is(err, passes.ErrInvalid) {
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
	for _, e := range []passes.Effect{
		nil, (*passes.Color)(nil), (*passes.Preset)(nil), passes.LUT{}, passes.LUT{Cube: &passes.Cube{}},
		passes.Shader{}, passes.Shader{Code: &passes.ShaderCode{}}, passes.CameraMotionBlur{},
	} {
		chain := passes.Chain{e}
		if _, err := compile(chain); err == nil || chain.PreRoll().Frames != 0 || len(chain.Files()) > 1 {
			t.Errorf("%v compiles", chain.String())
		}
	}
}

func TestAHintIsCloseOrAbsent(t *testing.T) {
	for text, want := range map[string]string{
		"color=brightness=1.2,saturation=0.5": "write color=brightness=1.2:saturation=0.5",
		"gaussian=4,radius=8":                 "write gaussian=4:radius=8",
		"edge=only=1,color=red":               "write edge=only=1:color=red",
		"bloom,threshold=0.5":                 "write bloom=threshold=0.5",
		"saturation=1.2":                      "a parameter of color, cdl: write color=saturation=",
		"blom":                                `did you mean "bloom"`,
		"yadif":                               `use deinterlace`,
		"overlay_vulkan=10:10":                `use blend`,
		"blomo":                               `did you mean "bloom"`,
		"motion_blur":                         `did you mean "motionblur"`,
		"colour":                              `did you mean "color"`,
		"scale=h=100":                         `did you mean "height"`,

		"xyzzy": "", "resize=100": "", "grayscale": "", "blur": "", "bloom=size=2": "", "edge,color=brightness=red": "",
	} {
		message := wantInvalid(t, text, want)
		if want == "" && (strings.Contains(message, "did you") || strings.Contains(message, "write")) {
			t.Errorf("%s gives %q, want no hint", text, message)
		}
	}
}
