package view

import (
	"image"
	"os"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/screen"
	"github.com/vkfx/vkfx/passes"
)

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
