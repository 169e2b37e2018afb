package view

import (
	"errors"
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/screen"
	"github.com/vkfx/vkfx/passes"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func sessionOf(t *testing.T, stack edit.Stack) *Session {
	t.Helper()
	s, err := NewSession(stack, compute.Layouts{compute.Color: {Size: image.Pt(64, 48)}}, compute.Options{}, func(string) {})
	must(t, err)
	t.Cleanup(s.Close)
	s.Ran()
	return s
}

// save writes a file, and checks the error after its reload. Empty means none.
func save(t *testing.T, s *Session, path, text, wantErr string) {
	t.Helper()
	version := s.version
	write(t, path, text)
	for start := time.Now(); time.Since(start) < 20*time.Second; time.Sleep(5 * time.Millisecond) {
		if !s.Poll(time.Now()) {
			continue
		}
		s.Ran()
		if wantErr == "" && s.Err() == nil && s.version > version ||
			wantErr != "" && s.Err() != nil && strings.Contains(s.Err().Error(), wantErr) && s.version == version {
			return
		}
	}
	t.Fatalf("after saving %s the error is %v, want %q", path, s.Err(), wantErr)
}

func TestReloadingKeepsEditsAndFollowsErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	must(t, errors.Join(os.Mkdir("lib", 0o700), os.Mkdir("luts", 0o700)))
	write(t, "lib/gain.glsl", "const float gain = 1.0;\n")
	write(t, "a.comp", `#include "vkfx.glsl"
		#include "lib/gain.glsl"
		layout(push_constant) uniform P { float amount; };
		vec4 effect(ivec2 p) { return gain * amount * pixel(p); }`)
	write(t, "look.toml", "[[pass]]\neffects = 'shader=a.comp'\n")
	preset, err := passes.ReadPreset("look.toml")
	must(t, err)
	s := sessionOf(t, edit.FromChain(passes.Chain{preset}))
	shows := func(want string) {
		t.Helper()
		if got := s.Stack().Items[0].Text(); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}

	s.Edit(s.Stack().Adjust(1, false))
	save(t, s, "lib/gain.glsl", "const float gain = oops;\n", "gain.glsl:1")
	save(t, s, "lib/gain.glsl", "const float gain = 2.0;\n", "")
	shows("shader=file=a.comp:amount=0.1")

	// The cure lies in a folder that no good chain has read from.
	save(t, s, "look.toml", "[[pass]]\neffects = 'lut=luts/new.cube'\n", "new.cube")
	save(t, s, "luts/new.cube", "LUT_1D_SIZE 2\n0 0 0\nwrong\n", "new.cube:3")
	shows("shader=file=a.comp:amount=0.1")
	save(t, s, "luts/new.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", "")
	shows("lut=file=luts/new.cube")
	before := s.Stack().Items[0].Effect.(*passes.LUT).Cube
	save(t, s, "luts/new.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n", "")
	if s.Stack().Items[0].Effect.(*passes.LUT).Cube == before {
		t.Error("the table was not read again")
	}
}

func TestRefusedEditGoesBack(t *testing.T) {
	s := sessionOf(t, edit.FromChain(passes.Chain{passes.Scale{Width: passes.Set(32)}}))
	s.Edit(s.Stack().Reset())
	if !errors.Is(s.Err(), passes.ErrInvalid) || s.current.layout.Size != image.Pt(32, 24) {
		t.Errorf("a scale with no size gave %v and %v", s.current.layout.Size, s.Err())
	}
	refusal := errors.New("too large")
	for range 2 {
		s.Edit(s.Stack().Toggle(), nil)
		if s.Err() != nil || s.current.layout.Size != image.Pt(64, 48) {
			t.Errorf("switching off gave %v and %v", s.current.layout.Size, s.Err())
		}
		if !s.Reject(refusal) || !errors.Is(s.Err(), refusal) || s.current.layout.Size != image.Pt(32, 24) {
			t.Errorf("a refusal gave %v and %v", s.current.layout.Size, s.Err())
		}
	}
	if s.Reject(refusal) {
		t.Error("the last good chain was refused, and yet there is one to go back to")
	}
}

func TestDocsListEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../../docs/viewer.md")
	must(t, err)
	for _, line := range helpLines() {
		if keys := strings.TrimSpace(line[0].Text[:14]); !strings.Contains(string(page), "| "+keys+" |") {
			t.Errorf("docs/viewer.md has no row for %s", keys)
		}
	}
}

func TestPresetsAndChainsAreSavedAsOne(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("luts", 0o700))
	write(t, "luts/it's.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
	write(t, "back.toml", "[[pass]]\nname = 'soft'\neffects = 'gaussian=2'\n"+
		"[[pass]]\nfrom = 'color'\neffects = 'blend=with=soft'")
	write(t, "face.toml", "[[pass]]\neffects = 'gaussian=2,within=0/0/5/5'")
	for steps, want := range map[string]string{
		"":                                     "copy",
		"lut='luts/it''s.cube' -dream edge":    "file='luts/it''s.cube'",
		"color=0@1..1@9 -back.toml -cinematic": "from = 'pass1'",
		"-toon within=0/0/9/9":                 "another picture",
		"-face.toml gaussian=2,within=9/9/5/5": "within=rect=9/9/5/5",
		"-dream -dream":                        "is taken",
	} {
		var chain passes.Chain
		for step := range strings.FieldsSeq(steps) {
			more, err := passes.Parse(step)
			if name, is := strings.CutPrefix(step, "-"); is {
				more = make(passes.Chain, 1)
				more[0], err = passes.ReadPreset(name)
			}
			must(t, err)
			chain = append(chain, more...)
		}
		s := sessionOf(t, edit.FromChain(chain))
		for _, s.options.Linear = range []bool{false, true} {
			text, err := s.PresetText(".")
			if err != nil {
				text = err.Error()
			}
			if !strings.Contains(text, want) {
				t.Errorf("%s gives %s, want %q", steps, text, want)
			}
		}
	}
}

func TestReading(t *testing.T) {
	got := readingOf([2]screen.Reading{{At: image.Pt(3, 4), Values: []float64{255, 0, 65535, 1}},
		{Values: []float64{1.0 / 3, -2}}})
	if want := "3,4: 255 0 65535 1 → 0.33333 -2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
