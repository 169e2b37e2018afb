package passes_test

import (
	"errors"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func TestMixingLooks(t *testing.T) {
	const day = "color=2,tonemap=agx,vignette=color=#ff0000,boxblur=1"
	const night = "color,tonemap=exposure=-4,vignette=color=#0000ff,boxblur=5"
	from, to, mixed := parse(t, day), parse(t, night), parse(t, day)
	for weight, want := range map[float64]string{
		0:   "color=brightness=2,tonemap=operator=agx,vignette=color=#ff0000,boxblur=radius=1",
		0.2: "color=brightness=1.8,tonemap=operator=agx:exposure=-0.8,vignette=color=#cc0033,boxblur=radius=2",
		0.6: "color=brightness=1.4,tonemap=exposure=-2.4,vignette=color=#660099,boxblur=radius=3",
		1:   "color,tonemap=exposure=-4,vignette=color=#0000ff,boxblur=radius=5",
	} {
		if check(t, mixed.Mix(from, to, weight)); mixed.String() != want {
			t.Errorf("at %g, got %s", weight, mixed)
		}
	}
	if from.String() != parse(t, day).String() || to.String() != parse(t, night).String() {
		t.Errorf("the looks became %s and %s", from, to)
	}

	check(t, from.Mix(from, to, 0.5))
	check(t, from.Mix(from, to, 0.5))
	if !strings.HasPrefix(from.String(), "color=brightness=1.25,") {
		t.Errorf("twice halfway gives %s", from)
	}
	gputest.SkipUnderRace(t)
	if count := testing.AllocsPerRun(10, func() { check(t, mixed.Mix(from, to, 0.3)) }); count > 0 {
		t.Errorf("it allocates %g times", count)
	}
}

func TestLooksThatCannotMixChangeNothing(t *testing.T) {
	mixed := parse(t, "color,edge")
	for text, cause := range map[string]string{
		"color=2": "have 2, 2 and 1", "color=2,hue": "edge, edge and hue", "color=2,edge=only=0@1..1@9": "keyframes",
	} {
		err := mixed.Mix(mixed, parse(t, text), 0.5)
		if !errors.Is(err, passes.ErrInvalid) || !strings.Contains(err.Error(), cause) || mixed.String() != "color,edge" {
			t.Errorf("%s gives %v, and leaves %s", text, err, mixed)
		}
	}
	if mixed.Mix(mixed, mixed, math.NaN()) == nil {
		t.Error("NaN passes for a weight")
	}
}

func TestCurvesWithOtherPointsMix(t *testing.T) {
	straight, bent, mixed := parse(t, "curves"), parse(t, "curves=0/0/0.25/0.15/0.75/0.85/1/1"), parse(t, "curves")
	check(t, mixed.Mix(straight, bent, 0.5))
	if y := mixed[0].(*passes.Curves).All.Value().At(0.25); math.Abs(y-0.2) > 1e-6 {
		t.Errorf("got %s", mixed)
	}
}

func TestFilesComeFromMemoryAndShadersMix(t *testing.T) {
	ownCache(t)
	files := fstest.MapFS{
		"looks/a.toml":    {Data: []byte("[[pass]]\neffects = 'lut=half.cube, shader=../add.comp'")},
		"looks/half.cube": {Data: []byte("\ufeffLUT_1D_SIZE 2\r\n0 0 0\r\n1 1 1")},
		"add.glsl":        {Data: []byte("layout(push_constant) uniform P { float lift; };")},
		"add.comp":        {Data: []byte(include + "#include \"add.glsl\"\nvec4 effect(ivec2 p) { return vec4(vec3(lift), 1); }")},
	}
	preset, err := passes.ReadPresetFS(files, "looks/a.toml")
	check(t, err)
	lifted, err := passes.ParseFS(files, "lut=./looks/half.cube,shader=add.comp:lift=0.5")
	check(t, err)
	mixed := passes.Chain{&passes.LUT{}, &passes.Shader{}}
	check(t, mixed.Mix(passes.Chain{preset}, lifted, 0.75))
	wantFlat(t, "the mix", rigOf(t, mixed.Build, floats, compute.Options{}).run(flat(1, 1, grey(0))), grey(0.375), 0)
	if !strings.HasSuffix(lifted.String(), "lift=0.5") {
		t.Errorf("the look became %s", lifted)
	}
	if _, err := passes.ParseFS(files, "shader=mix_test.go"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file on the disk gives %v", err)
	}
}
