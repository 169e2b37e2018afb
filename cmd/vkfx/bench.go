package main

import (
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/apply"
	"github.com/vkfx/vkfx/internal/bench"
	"github.com/vkfx/vkfx/internal/conform"
	"github.com/vkfx/vkfx/internal/outfile"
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
	switch {
	case f.frames < bench.MinFrames:
		return c, apply.Usagef("--frames must be at least %d", bench.MinFrames)
	case gated && (f.against == "" || !(f.failIfSlower > 0)):
		return c, apply.Usagef("--fail-if-slower takes a ratio above 0, and needs --against")
	case f.against != "" && len(f.chains.effects) == 0:
		return c, apply.Usagef("--against needs a chain to compare: add -e CHAIN")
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

	texts := bench.Suite
	if len(f.chains.effects) > 0 {
		texts = []string{strings.Join(f.chains.effects, ",")}
	}
	for _, text := range texts {
		s, err := subject(text, f.chains.options)
		if err != nil {
			return c, err
		}
		c.Subjects = append(c.Subjects, s)
	}
	if f.against == "" {
		return c, nil
	}
	text, options := texts[0], f.chains.options
	if tuning, ok := tunings[f.against]; ok {
		options.Tuning = tuning
	} else if f.against == "no-optimize" {
		options.NoOptimize = true
	} else {
		text = f.against
	}
	against, err := subject(text, options)
	c.Against = &against
	return c, err
}

func subject(text string, o compute.Options) (bench.Subject, error) {
	chain, err := passes.Parse(text)
	if o.Tuning != compute.Auto {
		text += " (" + o.Tuning.String() + ")"
	}
	if o.NoOptimize {
		text += " (no-optimize)"
	}
	return bench.Subject{Label: text, Build: chain.Build, Options: o}, err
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
		if err := conform.Check(cmd.Context(), dev, f.chains.options.Tuning, log); err != nil {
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
