package main

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/passes"
)

type benchFlags struct {
	chains               cli.Chain
	devices              cli.Device
	inputs               cli.Inputs
	replace              confirmFlag
	layout               compute.Layout
	size                 image.Point
	sizes                []string
	frames               int
	against              string
	svg, trace, report   string
	failIfSlower         float64
	asJSON, asGo, verify bool
}

func newBench() *cobra.Command {
	f := benchFlags{size: fullHD}
	cmd := &cobra.Command{
		Use:   "bench [IN]",
		Short: "Time each dispatch of a chain, or of the standard suite",
		Long: "Time each dispatch of a chain, or of the standard suite, on the built-in scene or on the first frame of IN.\n" +
			"IN keeps its own size and format unless --size, --sizes or --raw is given.",
		Example: "  vkfx bench -e bloom --sizes 1920x1080,3840x2160\n  vkfx bench -e bloom --against no-optimize\n" +
			"  vkfx bench -e dof=3 --input depth=z.exr shot.png --trace dof.json\n" +
			"  vkfx bench -e gaussian=8 --against gaussian=4 --fail-if-slower 2\n" +
			"  vkfx bench --size 3840x2160 --report report.txt",
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.chains.Add(cmd)
	addNoOptimize(cmd, &f.chains.Options)
	f.devices.Add(cmd)
	f.inputs.Add(cmd)
	addLayer(cmd, &f.inputs.Layer)
	f.replace.add(cmd)
	addFormat(cmd, &f.layout)
	cli.Size(cmd, &f.size, compute.MaxSide, "the frames' size")
	flags := cmd.Flags()
	flags.StringSliceVar(&f.sizes, "sizes", nil, "sweep these sizes, as in `WxH,WxH`")
	flags.IntVar(&f.frames, "frames", 30, "how many frames to time")
	flags.StringVar(&f.against, "against", "",
		"compare with this `CHAIN` or preset, or with the same chain as gpu, cpu or no-optimize")
	flags.Float64Var(&f.failIfSlower, "fail-if-slower", 0,
		"fail if the chain takes over `RATIO` times as long as --against, beyond noise")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.BoolVar(&f.asGo, "go", false, "print Go benchmark lines, for benchstat")
	flags.StringVar(&f.svg, "svg", "", "also draw a chart in `FILE`")
	flags.StringVar(&f.trace, "trace", "", "also write a timeline to `FILE`, which Perfetto opens")
	flags.StringVar(&f.report, "report", "", "run --check, and write the device, the checks and the times to `FILE`")
	flags.BoolVar(&f.verify, "check", false, "first check every kernel against its float64 reference")
	cmd.MarkFlagsMutuallyExclusive("json", "go")
	cmd.MarkFlagsMutuallyExclusive("size", "sizes")
	return cmd
}

func (f *benchFlags) written() []string {
	return slices.DeleteFunc([]string{f.svg, f.trace, f.report}, func(path string) bool { return path == "" })
}

func (f *benchFlags) config(given func(flag string) bool) (c bench.Config, err error) {
	written := slices.Sorted(slices.Values(f.written()))
	switch {
	case f.frames < bench.MinFrames:
		return c, usage.Errorf("--frames must be at least %d", bench.MinFrames)
	case given("fail-if-slower") && (f.against == "" || !(f.failIfSlower > 0)):
		return c, usage.Errorf("--fail-if-slower takes a ratio above 0, and needs --against")
	case f.against != "" && f.chains.Label() == "":
		return c, usage.Errorf("--against needs a chain to compare: add -e CHAIN or -p PRESET")
	case len(written) != len(slices.Compact(written)):
		return c, usage.Errorf("--svg, --trace and --report each need a file of their own")
	}
	c.Frames, c.Layout = f.frames, f.layout
	c.Layout.Alpha = *cmp.Or(f.inputs.Alpha, new(compute.Straight))
	for _, text := range f.sizes {
		size, err := cli.ParseSize(text, compute.MaxSide)
		if err != nil {
			return c, usage.Errorf("--sizes %q: %v", text, err)
		}
		if !slices.Contains(c.Sizes, size) {
			c.Sizes = append(c.Sizes, size)
		}
	}
	if c.Sizes == nil {
		c.Sizes = []image.Point{f.size}
	}
	return c, nil
}

func (f *benchFlags) run(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	config, err := f.config(given)
	if err != nil {
		return err
	}
	chains, err := f.subjects(&config, len(args) == 0 && !given("raw"))
	if err != nil {
		return err
	}
	config.Warn = func(message string) { cli.Warn(cmd, message) }
	if err := f.inputs.Parse(cmd, args); err != nil {
		return err
	}
	files := f.inputs.Files()
	files.Read = append(cli.ChainFiles(chains), files.Read...)
	files.Written, files.Stdout = f.written(), cmd.OutOrStdout()
	if err := files.Check(); err != nil {
		return err
	}
	if err := f.replace.confirm(cmd.Context(), files.Written); err != nil {
		return err
	}
	f.devices.Statistics = true
	return f.devices.With(func(dev *device.Device) error {
		if config.Given, err = f.inputs.FirstFrames(cmd.Context(), dev, chains.Build); err != nil {
			return err
		}
		if picture, ok := config.Given[compute.Color]; ok && !given("raw") {
			config.Layout = picture.Layout
		}
		if picture, ok := config.Given[compute.Color]; ok && !given("size") && !given("sizes") {
			config.Sizes = []image.Point{picture.Size}
		}
		config.Tune(f.devices.Tuned(dev, compute.Options{}).Settings)
		return f.measure(cmd, dev, config)
	})
}

func (f *benchFlags) measure(cmd *cobra.Command, dev *device.Device, config bench.Config) error {
	// The files are made first, so that a wrong name costs no waiting.
	files := map[string]*outfile.File{}
	for _, path := range f.written() {
		file, err := outfile.Create(path)
		if err != nil {
			return err
		}
		defer file.Discard()
		files[path] = file
	}
	save := func(path string, write func(io.Writer) error) error {
		if path == "" {
			return nil
		} else if err := write(files[path]); err != nil {
			return err
		}
		return files[path].Commit()
	}
	result, err := f.gather(cmd, dev, config, save)
	if err != nil {
		return err
	}
	show := result.Table
	if f.asJSON {
		show = func(w io.Writer) error { return writeJSON(w, result) }
	} else if f.asGo {
		show = result.GoLines
	}
	if err := cmp.Or(show(cmd.OutOrStdout()), save(f.svg, result.SVG), save(f.trace, result.Trace)); err != nil {
		return err
	}
	for _, c := range result.Comparisons {
		if f.failIfSlower > 0 && c.Ratio.Low > f.failIfSlower {
			return fmt.Errorf("at %dx%d, %s takes at least %.3fx the time of %s, past the limit of %g",
				c.Width, c.Height, c.Label, c.Ratio.Low, c.Against, f.failIfSlower)
		}
	}
	return nil
}

// A saveFunc writes and commits one of the output files, unless its path is empty.
type saveFunc func(path string, write func(io.Writer) error) error

// gather runs the checks and the timings. A report is saved even if that fails, since it is then needed most.
func (f *benchFlags) gather(cmd *cobra.Command, dev *device.Device, c bench.Config, save saveFunc) (*bench.Report, error) {
	ctx, log := cmd.Context(), cmd.OutOrStdout()
	if f.asJSON || f.asGo {
		log = cmd.ErrOrStderr()
	}
	if f.report != "" {
		report, err := bench.CheckAndTime(ctx, dev, c, version(), log)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		write := report.Text
		if f.asJSON {
			write = func(w io.Writer) error { return writeJSON(w, report) }
		}
		return report.Bench, cmp.Or(save(f.report, write), err)
	}
	if f.verify {
		if err := conform.Check(ctx, dev, c.Subjects[0].Options, log); err != nil {
			return nil, err
		}
	}
	return bench.Run(ctx, dev, c)
}

// subjects says what is to be timed, and returns all its chains as one. The suite has video rows if withVideo is set.
func (f *benchFlags) subjects(c *bench.Config, withVideo bool) (all passes.Chain, err error) {
	label, options := f.chains.Label(), f.chains.Options
	if label == "" {
		texts := bench.Suite
		if withVideo {
			texts = slices.Concat(texts, bench.VideoSuite)
		}
		for i, text := range texts {
			chain, err := passes.Parse(text)
			if err != nil {
				return nil, err
			}
			s := subject(text, chain, options)
			if i >= len(bench.Suite) {
				s.Label, s.OnVideo = s.Label+" (nv12)", true
			}
			c.Subjects, all = append(c.Subjects, s), append(all, chain...)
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
