package passes_test

import (
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

// The files in testdata/presets are kept as each version wrote them, and must always read the same.
func TestAStoredPresetBranchesAndJoins(t *testing.T) {
	text, err := os.ReadFile("testdata/presets/version1.toml")
	check(t, err)
	folder := t.TempDir()
	write(t, folder, "inverse.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0")
	for _, path := range []string{
		write(t, folder, "clean.toml", string(text)),
		write(t, folder, "windows.toml", "\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")),
	} {
		preset, err := passes.ReadPreset(path)
		check(t, err)
		chain := passes.Chain{preset}
		r := rigOf(t, chain.Build, encodedFloats, compute.Options{Linear: true})
		r.inputs["paper"] = conform.Frame(flat(4, 4, grey(.1)), encodedFloats)
		wantFlat(t, path, r.run(flat(4, 4, grey(.2))), grey(.1+.8*.4), 1e-5)
		if files := chain.Files(); !slices.Equal(files, []string{filepath.Join(folder, "inverse.cube")}) ||
			chain.PreRoll().Frames != 16 {
			t.Errorf("its files are %q, and its lead-in %d", files, chain.PreRoll().Frames)
		}
	}
}

func TestBuiltInPresetsIgnoreTheWorkingSpaceAndKeepTransparency(t *testing.T) {
	if got := passes.Presets(); !slices.Equal(got, []string{"cinematic", "dream", "engine", "portrait", "toon"}) {
		t.Errorf("the presets are %q", got)
	}
	l := compute.Layout{Size: image.Pt(640, 360)}
	inputs := compute.Layouts{compute.Color: l, passes.DepthInput: l, passes.MotionInput: l}
	for _, name := range passes.Presets() {
		preset, err := passes.ReadPreset(name)
		if err != nil || preset.Description == "" {
			t.Fatalf("%s: %+v, %v", name, preset, err)
		}
		plain, err := compute.Compile(passes.Chain{preset}.Build, inputs, compute.Options{})
		linear, errLinear := compute.Compile(passes.Chain{preset}.Build, inputs, compute.Options{Linear: true})
		if err != nil || errLinear != nil || !reflect.DeepEqual(plain, linear) {
			t.Errorf("%s compiles otherwise with Linear: %v, %v", name, err, errLinear)
		}
		r := rigOf(t, passes.Chain{preset}.Build, bytes8, compute.Options{}).
			with(passes.DepthInput, flat(9, 9, grey(1))).moving(flat(9, 9, pixel{}))
		if got := r.run(flat(9, 9, pixel{})); got.At(4, 4)[3] != 0 {
			t.Errorf("%s makes nothing into %v", name, got.At(4, 4))
		}
	}
	_, err := passes.ReadPreset("cinema")
	wantError(t, err, "cinematic, dream")
}

func TestAPassThatIsAMaskKeepsItsValues(t *testing.T) {
	preset := &passes.Preset{Passes: []passes.PresetPass{
		{Name: passes.MaskInput, From: "matte", Effects: passes.Chain{passes.BoxBlur{}}},
		{From: compute.Color, Effects: passes.Chain{passes.Color{Brightness: passes.Set(0.0)}, passes.Within{}}},
	}}
	r := rigOf(t, passes.Chain{preset}.Build, floats, compute.Options{})
	r.inputs["matte"] = conform.Frame(flat(5, 5, grey(.4)), bytes8)
	wantFlat(t, "the result", r.run(flat(5, 5, grey(1))), grey(.6), 1e-4)
}

var wrongPresets = map[string]string{
	"":                           ":1: a preset needs at least one",
	"\nversion = 2\nnew = 1":     ":2: this vkfx reads presets of version 1",
	"[[pass]]\neffect = 'bloom'": `:2: unknown key "pass.effect"`,
	"[[pass]]\n\n[pass.bloom]\nthreshold = 1":           `:3: unknown key "pass.bloom"`,
	"[[pass]]\neffects = bloom":                         ":2: ",
	"[[pass]]\neffects = 4":                             ":2: cannot decode TOML integer",
	"[[pass]]\n[[pass]]\n\neffects = 'blom'":            `:4: unknown effect "blom"`,
	"[[pass]]\neffects = 'lut=none.cube'":               ":2: open ",
	"[[pass]]\nfrom = 'a'\nname = 'a'":                  `:2: "a" is not an earlier pass`,
	"[[pass]]\nname='a'\n[[pass]]\nname='A'":            `:4: the name "A" is taken`,
	"[[pass]]\neffects = '''\r\n edge,\r\n\r\n blom'''": `:5: unknown effect "blom"`,
	"[[pass]]\neffects = \"edge,\\nblom\"":              `:2: unknown effect "blom"`,
	"version = '1'\n[[pass]]":                           ":1: cannot decode TOML string",
	"space = 'log'\n[[pass]]":                           ":1: space must be",
	"[[pass]]\nname='a'\nname='b'":                      ":3: ",
	strings.Repeat("[[pass]]\n", 300):                   ":257: the chain is past the limit",
	strings.Repeat(" ", 1<<20+1):                        " is past the limit of 1 MiB",
}

func TestAWrongPresetNamesItsLine(t *testing.T) {
	for text, want := range wrongPresets {
		_, err := passes.ReadPreset(write(t, t.TempDir(), "a.toml", text))
		wantError(t, err, "a.toml"+want)
	}
}

func FuzzPreset(f *testing.F) {
	for text := range wrongPresets {
		f.Add(text[:min(len(text), 200)])
	}
	f.Add("[[pass]]\nname='a'\neffects='edge'\n[[pass]]\nfrom='color'\neffects='blend=with=a'")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		preset, err := passes.ReadPreset(write(t, folder, "a.toml", text))
		if err != nil && !strings.Contains(err.Error(), "a.toml") || err == nil && len(preset.Passes) == 0 {
			t.Errorf("got %+v, %v", preset, err)
		}
	})
}
