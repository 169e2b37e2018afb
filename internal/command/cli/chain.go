package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// Chain holds -e and -p, which run in the order that they are given, and the flags that say how to compile them.
type Chain struct {
	Options compute.Options
	cmd     *cobra.Command
	steps   []step
}

type step struct {
	text     string
	isPreset bool
}

// Add adds the flags to a command.
func (f *Chain) Add(cmd *cobra.Command) {
	f.cmd = cmd
	add := func(isPreset bool) func(string) error {
		return func(text string) error {
			if text != "" {
				f.steps = append(f.steps, step{text, isPreset})
			}
			return nil
		}
	}
	cmd.Flags().VarP(&Value{"stringArray", "[]", add(false)}, "effects", "e",
		"a `CHAIN` of effects, as in gaussian=4,edge=only=1; each -e and -p runs in the order given")
	cmd.Flags().VarP(&Value{"string", "", add(true)}, "preset", "p",
		"a TOML `FILE` that describes a graph, or one of "+strings.Join(passes.Presets(), ", "))
	var names []string
	for _, e := range passes.All() {
		names = append(names, e.Name)
	}
	complete(cmd, "effects", names, cobra.ShellCompDirectiveNoSpace|cobra.ShellCompDirectiveNoFileComp)
	complete(cmd, "preset", passes.Presets(), cobra.ShellCompDirectiveDefault)
	cmd.Flags().BoolVar(&f.Options.Linear, "linear", false, "work in linear light")
	AddKernels(cmd, &f.Options.Tuning)
}

// Tunings are the values of --kernels.
var Tunings = map[string]compute.Tuning{"auto": compute.Auto, "gpu": compute.GPU, "cpu": compute.CPU}

// AddKernels adds --kernels.
func AddKernels(cmd *cobra.Command, tuning *compute.Tuning) {
	Choice(cmd, tuning, "kernels", "auto", Tunings, "the kind of device that the kernels are tuned for")
}

// Label is the chains and presets as they were given, or empty.
func (f *Chain) Label() string {
	texts := make([]string, len(f.steps))
	for i, s := range f.steps {
		texts[i] = s.text
	}
	return strings.Join(texts, ",")
}

// Split returns the flags as they have been given so far, and starts again with no effects.
func (f *Chain) Split() Chain {
	before := *f
	f.steps = nil
	return before
}

// Read returns one chain, in which each preset is an effect, and reports its warnings.
func (f *Chain) Read() (passes.Chain, error) {
	all, err := f.Parse()
	Warn(f.cmd, all.Warnings()...)
	return all, err
}

// Replace returns the flags with their texts changed.
func (f *Chain) Replace(r *strings.Replacer) *Chain {
	changed := &Chain{Options: f.Options, cmd: f.cmd}
	for _, s := range f.steps {
		changed.steps = append(changed.steps, step{r.Replace(s.text), s.isPreset})
	}
	return changed
}

// Parse is [Chain.Read] without the report.
func (f *Chain) Parse() (all passes.Chain, err error) {
	for _, s := range f.steps {
		read := passes.Parse
		if s.isPreset {
			read = ReadPreset
		}
		chain, err := read(s.text)
		if err != nil {
			return nil, err
		}
		all = append(all, chain...)
	}
	return all, nil
}

// ReadPreset returns a preset as a chain of one effect.
func ReadPreset(name string) (passes.Chain, error) {
	preset, err := passes.ReadPreset(name)
	return passes.Chain{preset}, err
}

// ChainFiles lists the presets, LUTs and shaders that a chain was read from.
func ChainFiles(chain passes.Chain) []string {
	paths := chain.Files()
	for _, e := range chain {
		if preset, ok := e.(*passes.Preset); ok && preset.Path != "" {
			paths = append(paths, preset.Path)
		}
	}
	return paths
}
