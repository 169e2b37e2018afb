package main

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/passes"
)

type benchFlags struct {
	chains               chainFlags
	devices              deviceFlags
	size                 size
	sizes                []string
	frames               int
	against, svg         string
	failIfSlower         float64
	asJSON, asGo, verify bool

	read []string // the files of both chains, which config notes
}

func newBench() *cobra.Command {
	f := benchFlags{size: fullHD}
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Time each dispatch of a chain, or of the standard suite",
		Example: "  vkfx bench -e bloom --sizes 1920x1080,3840x2160\n  vkfx bench -e bloom --against no-optimize\n" +
			"  vkfx bench -e gaussian=8 --against gaussian=4 --fail-if-slower 2\n  vkfx bench --check --size 3840x2160",
		Args: cobra.NoArgs,
	}
	layout := addLayoutFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := f.config(cmd.Flags().Changed("fail-if-slower"))
		if err != nil {
			return err
		}
		if err := (overwrite.Files{Read: f.read, Written: []string{f.svg}, Stdout: cmd.OutOrStdout()}).Check(); err != nil {
			return err
		}
		config.Layout = layout(compute.Straight)
		return f.devices.with(func(dev *device.Device) error { return f.run(cmd, dev, config) })
	}
	f.chains.add(cmd)
	f.devices.add(cmd)
	flags := cmd.Flags()
	flags.Var(&f.size, "size", "of the frames")
	flags.StringSliceVar(&f.sizes, "sizes", nil, "sweep these sizes, as in `WxH,WxH`")
	flags.IntVar(&f.frames, "frames", 30, "how many frames to time")
	flags.StringVar(&f.against, "against", "", "compare with this `CHAIN`, or with the same chain as gpu, cpu or no-optimize")
	flags.Float64Var(&f.failIfSlower, "fail-if-slower", 0, "fail if the chain surely takes more than `RATIO` times the time of --against")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.BoolVar(&f.asGo, "go", false, "print Go benchmark lines, for benchstat")
	flags.StringVar(&f.svg, "svg", "", "also draw a chart in `FILE`")
	flags.BoolVar(&f.verify, "check", false, "first check every kernel against its float64 reference")
	cmd.MarkFlagsMutuallyExclusive("json", "go")
	cmd.MarkFlagsMutuallyExclusive("size", "sizes")
	return cmd
}

func (f *benchFlags) config(gated bool) (c bench.Config, err error) {
	label := cmp.Or(f.chains.preset, strings.Join(f.chains.effects, ","))
	switch {
	case f.frames < bench.MinFrames:
		return c, apply.Usagef("--frames must be at least %d", bench.MinFrames)
	case gated && (f.against == "" || !(f.failIfSlower > 0)):
		return c, apply.Usagef("--fail-if-slower takes a ratio above 0, and needs --against")
	case f.against != "" && label == "":
		return c, apply.Usagef("--against needs a chain to compare: add -e CHAIN or -p PRESET")
	}
	c.Frames = f.frames
	if len(f.sizes) == 0 {
		f.sizes = []string{f.size.String()}
	}
	for _, text := range f.sizes {
		if err := f.size.Set(text); err != nil {
			return c, apply.Usagef("--sizes %q: %v", text, err)
		}
		c.Sizes = append(c.Sizes, image.Point(f.size))
	}

	options := f.chains.options
	if label == "" {
		for _, text := range bench.Suite {
			chain, err := passes.Parse(text)
			if err != nil {
				return c, err
			}
			c.Subjects = append(c.Subjects, subject(text, chain, options))
		}
		return c, nil
	}
	chain, err := f.chains.chain()
	if err != nil {
		return c, err
	}
	if c.Subjects, f.read = []bench.Subject{subject(label, chain, options)}, chainFiles(chain); f.against == "" {
		return c, nil
	}
	if tuning, ok := tunings[f.against]; ok {
		options.Tuning = tuning
	} else if f.against == "no-optimize" {
		options.NoOptimize = true
	} else {
		label = f.against
		chain, err = passes.Parse(label)
		f.read = append(f.read, chainFiles(chain)...)
	}
	c.Against = new(subject(label, chain, options))
	return c, err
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

func (f *benchFlags) run(cmd *cobra.Command, dev *device.Device, config bench.Config) error {
	out := cmd.OutOrStdout()
	var chart *outfile.File
	if f.svg != "" {
		var err error
		if chart, err = outfile.Create(f.svg); err != nil {
			return err
		}
		defer chart.Discard()
	}
	if f.verify {
		log := out
		if f.asJSON || f.asGo {
			log = cmd.ErrOrStderr()
		}
		if err := conform.Check(cmd.Context(), dev, f.chains.options, log); err != nil {
			return err
		}
	}
	result, err := bench.Run(cmd.Context(), dev, config)
	if err != nil {
		return err
	}
	if err := f.print(out, result); err != nil {
		return err
	}
	if chart != nil {
		if err := result.SVG(chart); err != nil {
			return err
		}
		if err := chart.Commit(); err != nil {
			return err
		}
	}
	for _, c := range result.Comparisons {
		if f.failIfSlower > 0 && c.Ratio.Low > f.failIfSlower {
			return fmt.Errorf("at %dx%d, %s takes at least %.3fx the time of %s, past the limit of %g", c.Width, c.Height, c.Label, c.Ratio.Low, c.Against, f.failIfSlower)
		}
	}
	return nil
}

func (f *benchFlags) print(out io.Writer, result *bench.Report) error {
	switch {
	case f.asJSON:
		return writeJSON(out, result)
	case f.asGo:
		return result.GoLines(out)
	}
	return result.Table(out)
}
