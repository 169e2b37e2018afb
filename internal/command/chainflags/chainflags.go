// Package chainflags gives a command -e and -p, which run in the order that they are given.
package chainflags

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/passes"
)

// Flags are the chains and the presets of a command line.
type Flags struct{ steps []step }

type step struct {
	text     string
	isPreset bool
}

// A flag adds to the steps. Its type and its default are those that the release has.
type flag struct {
	*Flags
	isPreset  bool
	kind, def string
}

func (f flag) Type() string   { return f.kind }
func (f flag) String() string { return f.def }

func (f flag) Set(text string) error {
	if text != "" {
		f.steps = append(f.steps, step{text, f.isPreset})
	}
	return nil
}

// Add gives the flags to a command.
func (f *Flags) Add(cmd *cobra.Command) {
	cmd.Flags().VarP(flag{f, false, "stringArray", "[]"}, "effects", "e", "the `CHAIN` of effects, as in gaussian=4,edge=only=1; each -e and -p runs in turn")
	cmd.Flags().VarP(flag{f, true, "string", ""}, "preset", "p", "a TOML `FILE` that describes a graph, or one of "+strings.Join(passes.Presets(), ", "))
}

// Label is what was given, in short, or empty.
func (f *Flags) Label() string {
	texts := make([]string, len(f.steps))
	for i, s := range f.steps {
		texts[i] = s.text
	}
	return strings.Join(texts, ",")
}

// Read returns one chain, in which each preset is an effect.
func (f *Flags) Read() (all passes.Chain, err error) {
	for _, s := range f.steps {
		var chain passes.Chain
		if s.isPreset {
			var preset *passes.Preset
			preset, err = passes.ReadPreset(s.text)
			chain = passes.Chain{preset}
		} else {
			chain, err = passes.Parse(s.text)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, chain...)
	}
	return all, nil
}
