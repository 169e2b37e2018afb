package edit

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// Flags returns the flags that make vkfx apply run the stack, quoted for a POSIX
// shell. An edited preset that has several passes or a space of its own is no
// chain, so it is written to a new file in folder, or if that is empty in the
// system's temporary one.
func (s Stack) Flags(folder string) (string, error) {
	var flags []string
	edited := slices.DeleteFunc(s.Chain(), func(e passes.Effect) bool { _, is := e.(*passes.Preset); return !is })
	for i := range max(len(s.passes), 1) {
		if s.passes == nil || s.passes[i].preset == nil {
			flags = append(flags, "-e "+shellQuote(s.effects(i).String()))
		} else if s.passes[i].index == 0 {
			flag, err := presetFlag(edited[0].(*passes.Preset), s.passes[i].preset, folder)
			if edited, flags = edited[1:], append(flags, flag); err != nil {
				return "", err
			}
		}
	}
	return strings.Join(flags, " "), nil
}

func presetFlag(p, read *passes.Preset, folder string) (string, error) {
	if slices.EqualFunc(p.Passes, read.Passes, func(a, b passes.PresetPass) bool { return a.Effects.String() == b.Effects.String() }) {
		return "-p " + shellQuote(p.Name), nil
	}
	if len(p.Passes) == 1 && p.Space == compute.Working && cmp.Or(p.Passes[0].From, compute.Color) == compute.Color {
		return "-e " + shellQuote(p.Passes[0].Effects.String()), nil
	}
	file, err := os.CreateTemp(folder, "vkfx-*.toml")
	if err != nil {
		return "", err
	}
	err = toml.NewEncoder(file).Encode(fileOf(p))
	return "-p " + shellQuote(file.Name()), cmp.Or(err, file.Close())
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

type presetFile struct {
	Version int        `toml:"version"`
	Space   string     `toml:"space,omitempty"`
	Inputs  []string   `toml:"inputs,omitempty"`
	Passes  []passFile `toml:"pass"`
}

type passFile struct {
	Name    string `toml:"name,omitempty"`
	From    string `toml:"from,omitempty"`
	Effects string `toml:"effects"`
}

// fileOf makes paths absolute, since a preset's start from its own folder.
func fileOf(p *passes.Preset) presetFile {
	f, known := presetFile{Version: 1}, []string{"", compute.Color}
	f.Space = map[compute.Space]string{compute.Encoded: "encoded", compute.Linear: "linear"}[p.Space]
	for _, pass := range p.Passes {
		if !slices.Contains(known, pass.From) {
			f.Inputs = append(f.Inputs, pass.From)
		}
		known = append(known, pass.From, pass.Name)
		var texts []string
		for _, e := range pass.Effects {
			texts = append(texts, effectText(Item{Effect: e}.info(), absoluteValue))
		}
		f.Passes = append(f.Passes, passFile{pass.Name, pass.From, cmp.Or(strings.Join(texts, ","), "copy")})
	}
	return f
}

func absoluteValue(p passes.Param) string {
	if path, err := filepath.Abs(p.Value); p.Name == fileParam && err == nil {
		return path
	}
	return p.Value
}
