package edit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

type presetFile struct {
	Version     int        `toml:"version"`
	Description string     `toml:"description,omitempty"`
	Inputs      []string   `toml:"inputs,omitempty"`
	Passes      []passFile `toml:"pass"`
}

type passFile struct {
	Name    string `toml:"name,omitempty"`
	From    string `toml:"from,omitempty"`
	Space   string `toml:"space,omitempty"`
	Effects string `toml:"effects,multiline"`
}

// PresetText writes effects and presets, run in a working space, as one preset for a file in a folder.
func PresetText(chain passes.Chain, space compute.Space, folder string) (string, error) {
	f := presetFile{Version: 1}
	for len(chain) > 0 || f.Passes == nil {
		plain := slices.IndexFunc(chain, func(e passes.Effect) bool { _, is := e.(*passes.Preset); return is })
		if plain < 0 {
			plain = len(chain)
		}
		p := &passes.Preset{Passes: []passes.PresetPass{{Effects: chain[:plain]}}}
		if plain == 0 && len(chain) > 0 {
			p = chain[0].(*passes.Preset)
		}
		f.add(p, space, folder)
		chain = chain[min(max(plain, 1), len(chain)):]
	}
	text, err := toml.Marshal(f)
	return string(text), err
}

func (f *presetFile) add(p *passes.Preset, space compute.Space, folder string) {
	f.Description = cmp.Or(f.Description, p.Description)
	before := len(f.Passes) - 1
	for _, pass := range p.Passes {
		from := pass.From
		// A preset's own input is the result of what came before it.
		if from == compute.Color && before >= 0 {
			f.Passes[before].Name = cmp.Or(f.Passes[before].Name, "pass"+strconv.Itoa(before+1))
			from = f.Passes[before].Name
		}
		named := slices.ContainsFunc(f.Passes, func(earlier passFile) bool { return earlier.Name == from })
		if !named && cmp.Or(from, compute.Color) != compute.Color && !slices.Contains(f.Inputs, from) {
			f.Inputs = append(f.Inputs, from)
		}
		var texts []string
		for _, e := range pass.Effects {
			texts = append(texts, effectText(Item{Effect: e}.info(), func(p passes.Param) string { return valueFrom(folder, p) }))
		}
		names := map[compute.Space]string{compute.Encoded: "encoded", compute.Linear: "linear"}
		name := names[cmp.Or(pass.Space, p.Space, space)]
		f.Passes = append(f.Passes, passFile{pass.Name, from, name, cmp.Or(strings.Join(texts, ",\n"), "copy")})
	}
}

// valueFrom makes a path start from a folder that holds it, and else absolute.
func valueFrom(folder string, p passes.Param) string {
	path, err := filepath.Abs(p.Value)
	if !p.IsPath || err != nil {
		return p.Value
	}
	folder, _ = filepath.Abs(folder) // it fails only as the last did
	if within, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(within) {
		return filepath.ToSlash(within)
	}
	return path
}
