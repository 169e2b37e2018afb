package main

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// A namedChain is a chain with the text that it was read from, or why that could not be read.
type namedChain struct {
	label string
	chain passes.Chain
	err   error
}

func (n namedChain) subject(o compute.Options) bench.Subject {
	if o.Tuning != compute.Auto {
		n.label += " (" + o.Tuning.String() + ")"
	}
	if o.NoOptimize {
		n.label += " (no-optimize)"
	}
	return bench.Subject{Label: n.label, Build: n.chain.Build, Options: o, Err: n.err}
}

// subjects says what is to be timed, and returns all its chains. The suite has video rows if withVideo is set.
func (f *benchFlags) subjects(c *bench.Config, withVideo bool) (all []passes.Chain, err error) {
	if f.chains.Label() == "" {
		return f.suite(c, withVideo)
	}
	variants, err := f.variants()
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(variants, func(v namedChain) bool { return v.err == nil })
	if first < 0 {
		return nil, variants[0].err
	}
	for _, v := range variants {
		c.Subjects = append(c.Subjects, v.subject(f.chains.Options))
		if v.err == nil {
			all = append(all, v.chain)
		}
	}
	for _, text := range f.rivals {
		rival, options := variants[first], f.chains.Options
		if tuning, ok := cli.Tunings[text]; ok {
			options.Tuning = tuning
		} else if text == "no-optimize" {
			options.NoOptimize = true
		} else if rival = chainOrPreset(text); rival.err != nil {
			return nil, rival.err
		}
		s := rival.subject(options)
		s.Label = bench.Numbered(s.Label, slices.Concat(c.Subjects, c.Rivals), func(other bench.Subject) string { return other.Label })
		c.Rivals, all = append(c.Rivals, s), append(all, rival.chain)
	}
	return all, nil
}

func (f *benchFlags) suite(c *bench.Config, withVideo bool) (all []passes.Chain, err error) {
	texts := bench.Suite
	if withVideo {
		texts = slices.Concat(texts, bench.VideoSuite)
	}
	for i, text := range texts {
		chain, err := passes.Parse(text)
		if err != nil {
			return nil, err
		}
		s := namedChain{label: text, chain: chain}.subject(f.chains.Options)
		if i >= len(bench.Suite) {
			s.Label, s.OnVideo = s.Label+" (nv12)", true
		}
		c.Subjects, all = append(c.Subjects, s), append(all, chain)
	}
	return all, nil
}

// variants reads the chain with each combination of the sweeps' values. Each may compile shaders, so several are read at once.
func (f *benchFlags) variants() (_ []namedChain, err error) {
	replacers := []*strings.Replacer{strings.NewReplacer()}
	if len(f.sweeps) > 0 {
		if replacers, err = bench.Sweep(f.sweeps, f.chains.Label()); err != nil {
			return nil, usage.Error(err.Error())
		}
	}
	variants := make([]namedChain, len(replacers))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range replacers {
		readers.Go(func() error {
			flags := f.chains.Replace(r)
			chain, err := flags.Parse()
			variants[i] = namedChain{flags.Label(), chain, err}
			return nil
		})
	}
	return variants, readers.Wait()
}

func chainOrPreset(text string) namedChain {
	chain, err := passes.Parse(text)
	named := slices.Contains(passes.Presets(), strings.ToLower(text)) || strings.EqualFold(filepath.Ext(text), ".toml")
	if err != nil && (named || media.Exists(text)) {
		chain, err = cli.ReadPreset(text)
	}
	return namedChain{text, chain, err}
}
