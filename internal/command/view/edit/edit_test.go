package edit

import (
	"errors"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stackOf(t *testing.T, text string) Stack {
	t.Helper()
	chain, err := passes.Parse(text)
	must(t, err)
	return FromChain(chain)
}

func compiles(s Stack) error {
	_, err := compute.Compile(s.Chain().Build, compute.Layouts{compute.Color: {Size: image.Pt(64, 48)}}, compute.Options{})
	return err
}

func TestAdjust(t *testing.T) {
	for _, c := range []struct {
		chain     string
		field, by int
		fine      bool
		want      string
	}{
		{"gaussian=4", 0, 1, false, "gaussian=sigma=4.2"},
		{"gaussian=4", 0, -1, true, "gaussian=sigma=3.98"},
		{"gaussian=256", 0, 1, false, "gaussian=sigma=256"},
		{"gaussian", 1, 1, false, "gaussian=radius=12"},
		{"boxblur", 0, 1, true, "boxblur=radius=2"},
		{"tonemap", 0, -1, false, "tonemap=operator=bt2390"},
		{"tonemap", 1, -1, false, "tonemap=exposure=-0.1"},
		{"vignette", 3, 1, false, "vignette=color=#000f00"},
		{"skin", 3, 1, false, "skin=strength=0.48/0.43/0.28"},
		{"within=1/2/30/40", 2, 1, false, "within=rect=1/2/32/40"},
	} {
		before := stackOf(t, c.chain).SelectField(c.field)
		text := before.Chain().String()
		after, err := before.Adjust(c.by, c.fine)
		if got := after.Chain().String(); err != nil || got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
		if got := before.Chain().String(); got != text {
			t.Errorf("%s: the old stack became %s", text, got)
		}
	}
}

func TestStepsRetrace(t *testing.T) {
	s := stackOf(t, "color=1")
	for _, by := range []int{1, -1} {
		for range 30 {
			s, _ = s.Adjust(by, false)
		}
		if got := s.Fields()[0].Value; (got == "1") != (by == -1) {
			t.Errorf("after thirty steps of %d, brightness is %s", by, got)
		}
	}
	if s, err := s.Reset(); err != nil || s.Chain().String() != "color" {
		t.Errorf("reset gave %v, %v", s.Chain(), err)
	}
}

func TestEveryFieldOfEveryExampleChanges(t *testing.T) {
	for _, info := range Addable() {
		s := stackOf(t, info.Example).Select(-1)
		for i, f := range s.Fields() {
			if f.Control() == Typed {
				continue
			}
			up, upErr := s.SelectField(i).Adjust(1, false)
			down, downErr := s.SelectField(i).Adjust(-1, false)
			err := errors.Join(upErr, downErr)
			if err != nil || up.Fields()[i].Value == f.Value && down.Fields()[i].Value == f.Value {
				t.Errorf("%s: %s stays at %s: %v", info.Name, f.Label, f.Value, err)
			}
		}
	}
}

func TestAddCycleToggleRemove(t *testing.T) {
	s, err := stackOf(t, "fxaa,dither").Add(compiles)
	must(t, err)
	seen := map[string]bool{}
	for name := s.Items[1].Name(); !seen[name]; name = s.Items[1].Name() {
		seen[name] = true
		s, err = s.Cycle(1, compiles)
		must(t, err)
	}
	if !seen["bloom"] || !seen["within"] || seen["dof"] || seen["lut"] {
		t.Errorf("with no depth and no file, cycling gave %v", seen)
	}
	if got := s.Remove().Toggle().Chain().String(); got != "fxaa" {
		t.Errorf("got %s, want fxaa", got)
	}
	empty, err := s.Remove().Remove().Remove().Remove().Toggle().Select(-1).SelectField(1).Adjust(1, false)
	if got := empty.Chain().String(); err != nil || got != "copy" {
		t.Errorf("an empty stack gave %s, %v", got, err)
	}
}

// flagValue passes the flags through a real shell.
func flagValue(t *testing.T, s Stack, flag string) string {
	t.Helper()
	flags, err := s.Flags(t.TempDir())
	must(t, err)
	out, err := exec.Command("sh", "-c", `printf '%s\n' `+flags).Output()
	must(t, err)
	value, ok := strings.CutPrefix(strings.TrimSuffix(string(out), "\n"), flag+"\n")
	if !ok {
		t.Fatalf("got %s, want the flag %s", flags, flag)
	}
	return value
}

func TestFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("it's, $odd.cube", []byte("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"), 0o600))
	s, err := stackOf(t, "lut='it''s, $odd.cube',edge=color=#102030").Adjust(-1, false)
	must(t, err)
	got, want := stackOf(t, flagValue(t, s, "-e")).Chain().String(),
		"lut=file='it''s, $odd.cube':strength=0.9,edge=color=#102030"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	must(t, os.WriteFile("look.toml", []byte(`space = "linear"
		inputs = ["plate"]
		[[pass]]
		name = "soft"
		effects = "gaussian=2"
		[[pass]]
		from = "plate"
		effects = "blend=with=soft,lut='it''s, $odd.cube'"`), 0o600))
	p, err := passes.ReadPreset("look.toml")
	must(t, err)
	if got := flagValue(t, FromChain(passes.Chain{p}), "-p"); got != "look.toml" {
		t.Errorf("an unchanged preset is printed as %s", got)
	}
	written, err := passes.ReadPreset(flagValue(t, FromChain(passes.Chain{p}).Toggle(), "-p"))
	must(t, err)
	if first, second := written.Passes[0], written.Passes[1]; first.Space != compute.Linear || first.Name != "soft" ||
		first.Effects.String() != "copy" || second.From != "plate" ||
		filepath.Base(second.Effects.Files()[0]) != "it's, $odd.cube" {
		t.Errorf("an edited preset was written as %+v", written)
	}
}

func TestEverySliderGivesAValueAtItsPlace(t *testing.T) {
	for _, info := range Addable() {
		s, err := Stack{}.AddEffect(info)
		must(t, err)
		for i, f := range s.Fields() {
			if f.Control() != Slider || f.param.Numbers() == nil || info.Name == "curves" {
				continue
			}
			// A rule across parameters may bar one side.
			low, lowErr := s.SelectField(i).Slide(0.3)
			high, highErr := s.SelectField(i).Slide(0.8)
			if (lowErr != nil || math.Abs(low.Fields()[i].Place()-0.3) > 0.1) &&
				(highErr != nil || math.Abs(high.Fields()[i].Place()-0.8) > 0.1) {
				t.Errorf("%s: %s slides to %s and %s: %v", info.Name, f.Label,
					low.Fields()[i].Value, high.Fields()[i].Value, errors.Join(lowErr, highErr))
			}
		}
	}
}

func TestAShadersMacrosSurviveAReloadAndASave(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", folder)
	path := filepath.Join(folder, "a.comp")
	must(t, os.WriteFile(path, []byte("#include \"vkfx.glsl\"\nvec4 effect(ivec2 p) { return A * vec4(B); }"), 0o600))
	const macros = "a.comp:define=A:define=B='1, 0, 0, 1'"
	s, err := stackOf(t, "shader="+filepath.Join(folder, macros)).RereadFiles()
	must(t, err)
	text, err := PresetText(s.Chain(), compute.Working, folder)
	must(t, err)
	if !strings.Contains(text, "shader=file="+macros) {
		t.Errorf("the preset is\n%s", text)
	}
}
