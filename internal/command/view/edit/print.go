package edit

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// Flags returns the flags that make vkfx apply run the stack, quoted for a POSIX
// shell. An edited preset that has several passes or a space of its own is not
// a chain, so it is written to a new file in folder, or if that is empty in the
// system's temporary one.
func (s Stack) Flags(folder string) (string, error) {
	var flags []string
	edited := slices.DeleteFunc(s.Chain(), func(e passes.Effect) bool { _, is := e.(*passes.Preset); return !is })
	for i := range max(len(s.passes), 1) {
		if s.passes == nil || s.passes[i].preset == nil {
			flags = append(flags, "-e "+shellQuote(s.effects(i).String()))
		} else if s.passes[i].index == 0 {
			flag, err := presetFlag(edited[0].(*passes.Preset), s.passes[i].preset, i == 0, folder)
			edited, flags = edited[1:], append(flags, flag)
			if err != nil {
				return "", err
			}
		}
	}
	return strings.Join(flags, " "), nil
}

// isChain reports whether a preset is one pass with no space or input of its own.
func isChain(p *passes.Preset) bool {
	return len(p.Passes) == 1 && cmp.Or(p.Space, p.Passes[0].Space) == compute.Working &&
		cmp.Or(p.Passes[0].From, compute.Color) == compute.Color
}

func isWithin(e passes.Effect) bool { return Item{Effect: e}.Name() == "within" }

// presetFlag keeps a preset with a within as a file unless it comes first, since in a chain
// that would also undo the effects before the preset.
func presetFlag(p, read *passes.Preset, first bool, folder string) (string, error) {
	sameEffects := func(a, b passes.PresetPass) bool { return a.Effects.String() == b.Effects.String() }
	if slices.EqualFunc(p.Passes, read.Passes, sameEffects) {
		return "-p " + shellQuote(p.Name), nil
	}
	if isChain(p) && (first || !slices.ContainsFunc(p.Passes[0].Effects, isWithin)) {
		return "-e " + shellQuote(p.Passes[0].Effects.String()), nil
	}
	file, err := os.CreateTemp(folder, "vkfx-*.toml")
	if err != nil {
		return "", err
	}
	text, err := PresetText(passes.Chain{p}, compute.Working, filepath.Dir(file.Name()))
	if err == nil {
		_, err = file.WriteString(text)
	}
	return "-p " + shellQuote(file.Name()), cmp.Or(err, file.Close())
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
