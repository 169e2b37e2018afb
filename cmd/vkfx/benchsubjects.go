package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// subjects says what is to be timed, and returns all its chains as one.
func (f *benchFlags) subjects(c *bench.Config) (all passes.Chain, err error) {
	label, options := f.chains.Label(), f.chains.Options
	if label == "" {
		for _, text := range bench.Suite {
			chain, err := passes.Parse(text)
			if err != nil {
				return nil, err
			}
			c.Subjects, all = append(c.Subjects, subject(text, chain, options)), append(all, chain...)
		}
		return all, nil
	}
	chain, err := f.chains.Read()
	if err != nil {
		return nil, err
	}
	c.Subjects, all = []bench.Subject{subject(label, chain, options)}, chain
	if f.against == "" {
		return all, nil
	}
	if tuning, ok := cli.Tunings[f.against]; ok {
		options.Tuning = tuning
	} else if f.against == "no-optimize" {
		options.NoOptimize = true
	} else {
		label = f.against
		chain, err = chainOrPreset(label)
		all = slices.Concat(all, chain)
	}
	c.Against = new(subject(label, chain, options))
	if c.Against.Label == c.Subjects[0].Label {
		c.Against.Label += " #2"
	}
	return all, err
}

func chainOrPreset(text string) (passes.Chain, error) {
	chain, err := passes.Parse(text)
	named := slices.Contains(passes.Presets(), strings.ToLower(text)) || strings.EqualFold(filepath.Ext(text), ".toml")
	if err == nil || !named && !media.Exists(text) {
		return chain, err
	}
	return cli.ReadPreset(text)
}

func subject(label string, chain passes.Chain, o compute.Options) bench.Subject {
	if o.Tuning != compute.Auto {
		label += " (" + o.Tuning.String() + ")"
	}
	if o.NoOptimize {
		label += " (no-optimize)"
	}
	return bench.Subject{Label: label, Build: chain.Build, Options: o}
}
