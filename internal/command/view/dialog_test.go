package view

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/passes"
)

// viewerOf has a vignette and no window, in a folder of its own.
func viewerOf(t *testing.T) *Viewer {
	t.Helper()
	t.Chdir(t.TempDir())
	chain, err := passes.Parse("vignette")
	must(t, err)
	return &Viewer{Config: Config{Session: sessionOf(t, edit.FromChain(chain)), Stdout: io.Discard}}
}

// keys presses each character's key as a window would report it. A line break is Enter, and \x1b is Esc.
func (v *Viewer) keys(text string) {
	for _, r := range text {
		if key, named := map[rune]Key{'\n': Enter, '\x1b': Escape, '\t': Tab, '\b': Backspace}[r]; named {
			v.Press(Press{Key: key})
		} else {
			v.Press(Press{Key: Key(r)})
			v.Type(r)
		}
	}
}

func (v *Viewer) dialogText() (text string) {
	if v.dialog == nil {
		return ""
	}
	for _, line := range v.dialog.lines(grid{200, 40}) {
		for _, c := range line {
			text += c.Text
		}
	}
	return text
}

func TestTyping(t *testing.T) {
	for _, c := range []struct{ keys, chain, says string }{
		{"ahue\n", "vignette,hue", ""},
		{"aqwexzn\x1b", "vignette", ""},
		{"aflipp\b\n", "vignette,flip", ""},
		{"adof\n", "vignette", `needs the input "depth"`},
		{"azzzz\n", "vignette", "Nothing found"},
		{"i0.25\n", "vignette=amount=0.25", ""},
		{"i0.25\ni\b\n", "vignette", ""},
		{"i0@1..1@9\n", "vignette=amount=0@1..1@9", ""},
		{"\t\t\tinavy\n", "vignette=color=#000080", ""},
		{"\t\tiwet\n", "vignette", "a CSS colour name"},
	} {
		v := viewerOf(t)
		v.keys(c.keys)
		got, says := v.Session.Stack().Chain().String(), v.dialogText()
		if got != c.chain || !strings.Contains(says, c.says) || (says == "") != (c.says == "") {
			t.Errorf("%q gives %s and %q, want %s and %q", c.keys, got, says, c.chain, c.says)
		}
		if files, _ := os.ReadDir("."); v.quit || v.fetching || v.help || len(files) > 0 {
			t.Errorf("%q fired a shortcut", c.keys)
		}
	}
}

func TestQuittingAsksOnlyAboutUnsavedEdits(t *testing.T) {
	for _, c := range []struct {
		keys         string
		quits, saves bool
	}{
		{"q", true, false}, {"\x1b", true, false}, {"\trq", true, false}, {"xzq", true, false}, {"xwq", true, true},
		{"xq", false, false}, {"xqq", false, false}, {"xq\x1bd", false, false}, {"xrq", false, false}, {"xwzq", false, true},
		{"xqd", true, false}, {"xq\n", true, true},
	} {
		v := viewerOf(t)
		v.keys(c.keys)
		if _, err := os.Stat("look.toml"); v.quit != c.quits || (err == nil) != c.saves {
			t.Errorf("%+v: quit is %v, and the preset has %v", c, v.quit, err)
		}
	}
	v := viewerOf(t)
	v.Saves.Preset = "absent/look.toml"
	v.keys("xagau")
	if v.Quit() || !strings.Contains(v.dialogText(), "unsaved") {
		t.Errorf("closing the window gives %q", v.dialogText())
	}
	if v.keys("\n"); v.quit || !strings.Contains(v.dialogText(), "no such") {
		t.Errorf("after a save that failed, quit is %v and the question is %q", v.quit, v.dialogText())
	}
}

func TestSavingNeverDoublesAPresetInTheChain(t *testing.T) {
	for named, want := range map[string]int{"": 1, "look.toml": 2} {
		v := viewerOf(t)
		v.Saves.Preset = named
		v.keys("walook.toml\nwr")
		saved, err := passes.ReadPreset("look.toml")
		must(t, err)
		if got, shown := len(saved.Passes), len(v.Session.Stack().Items); got != want || shown != 2 || v.Session.Unsaved() {
			t.Errorf("with --save-preset %q, look.toml has %d passes and the chain %d effects", named, got, shown)
		}
	}
}
