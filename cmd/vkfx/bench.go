package main

import (
	"cmp"
	"errors"
	"image"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

type benchFlags struct {
	chains                  cli.Chain
	devices                 cli.Device
	inputs                  cli.Inputs
	replace                 confirmFlag
	layout                  compute.Layout
	size                    image.Point
	sizes                   []string
	frames                  int
	seconds, maxNoise       float64
	sweeps, rivals          []string
	baselineFile            string
	baseline                *bench.Baseline
	svg, trace, report      string
	failIfSlower, tolerance float64
	asJSON, asGo, verify    bool
}

func newBench() *cobra.Command {
	f := benchFlags{size: fullHD, maxNoise: 2}
	cmd := &cobra.Command{
		Use:   "bench [IN]",
		Short: "Time each dispatch of a chain, or of the standard suite",
		Long: "Time each dispatch of a chain, or of the standard suite, on the built-in scene or on the first frame of IN.\n" +
			"IN keeps its own size and format unless --size, --sizes or --raw is given.",
		Example: "  vkfx bench -e bloom --sizes 1920x1080,3840x2160\n  vkfx bench -e bloom --against no-optimize\n" +
			"  vkfx bench -e dof=3 --input depth=z.exr shot.png --trace dof.json\n" +
			"  vkfx bench -e gaussian=8 --against gaussian=4 --fail-if-slower 2\n" +
			"  vkfx bench -e 'shader=blur.comp:define=GROUP={g}' --sweep g=8,16,32 --tolerance 1\n" +
			"  vkfx bench -e bloom --baseline before.json --fail-if-slower 1.1\n" +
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
	flags.IntVar(&f.frames, "frames", 0, "take exactly this many samples, whatever the noise and the time")
	flags.Float64Var(&f.seconds, "seconds", 5, "stop sampling each chain, or the sweep, after this long")
	flags.Var(&cli.Value{Kind: "PERCENT", Default: "2%", Parse: f.setMaxNoise}, "max-noise",
		"stop sampling once every median's bounds are this close to it")
	flags.StringArrayVar(&f.sweeps, "sweep", nil, "time the chain with each value in place of {NAME}, given as `NAME=a,b,c`")
	flags.Var(&cli.Value{Kind: "string", Parse: f.addRival}, "against",
		"compare with this `CHAIN` or preset, or with the same chain as gpu, cpu or no-optimize; may be repeated")
	flags.StringVar(&f.baselineFile, "baseline", "", "compare with the `FILE` of an earlier --json, by the ratio to a copy")
	flags.Float64Var(&f.failIfSlower, "fail-if-slower", 0,
		"fail if the chain takes over `RATIO` times as long as --against or --baseline, beyond noise")
	flags.Float64Var(&f.tolerance, "tolerance", 0,
		"fail if a variant's or a rival's picture differs from the first by over `STEPS` of 1/255")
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

func (f *benchFlags) setMaxNoise(text string) (err error) {
	f.maxNoise, err = strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || !(f.maxNoise > 0 && f.maxNoise <= 100) {
		return errors.New("it must be a percentage above 0, and at most 100")
	}
	return nil
}

func (f *benchFlags) addRival(text string) error {
	if text != "" {
		f.rivals = append(f.rivals, text)
	}
	return nil
}

func (f *benchFlags) written() []string {
	return slices.DeleteFunc([]string{f.svg, f.trace, f.report}, func(path string) bool { return path == "" })
}

func (f *benchFlags) config(given func(flag string) bool) (c bench.Config, err error) {
	written := slices.Sorted(slices.Values(f.written()))
	switch {
	case given("frames") && f.frames < bench.MinRounds:
		return c, usage.Errorf("--frames must be at least %d", bench.MinRounds)
	case !(f.seconds > 0 && f.seconds <= longestSearch):
		return c, usage.Errorf("--seconds must be above 0, and at most %d", longestSearch)
	case given("fail-if-slower") && (len(f.rivals) == 0 && f.baselineFile == "" || !(f.failIfSlower > 0)):
		return c, usage.Errorf("--fail-if-slower takes a ratio above 0, and needs --against or --baseline")
	case given("tolerance") && (len(f.rivals)+len(f.sweeps) == 0 || !(f.tolerance >= 0)):
		return c, usage.Errorf("--tolerance takes 0 or more steps, and needs --against or --sweep")
	case len(f.rivals)+len(f.sweeps) > 0 && f.chains.Label() == "":
		return c, usage.Errorf("--against and --sweep need a chain: add -e CHAIN or -p PRESET")
	case len(written) != len(slices.Compact(written)):
		return c, usage.Errorf("--svg, --trace and --report each need a file of their own")
	}
	c.Rounds, c.MaxNoise, c.Length = f.frames, f.maxNoise/100, time.Duration(f.seconds*float64(time.Second))
	c.Sweep, c.Layout = len(f.sweeps) > 0, f.layout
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
	warned := map[string]bool{} // every variant would repeat a warning
	config.Warn = func(message string) {
		if !warned[message] {
			cli.Warn(cmd, message)
		}
		warned[message] = true
	}
	all := slices.Concat(chains...)
	for _, message := range all.Warnings() {
		config.Warn(message)
	}
	if err := f.inputs.Parse(cmd, args); err != nil {
		return err
	}
	files := f.inputs.Files()
	files.Read = append(cli.ChainFiles(all), files.Read...)
	if f.baselineFile != "" {
		if f.baseline, err = bench.ReadBaseline(f.baselineFile); err != nil {
			return err
		}
		files.Read = append(files.Read, f.baselineFile)
	}
	files.Written, files.Stdout = f.written(), cmd.OutOrStdout()
	if err := files.Check(); err != nil {
		return err
	}
	if err := f.replace.confirm(cmd.Context(), files.Written); err != nil {
		return err
	}
	f.devices.Statistics = true
	return f.devices.With(func(dev *device.Device) error {
		if config.Given, err = f.inputs.FirstFrames(cmd.Context(), dev, all.Build); err != nil {
			return err
		}
		if picture, ok := config.Given[compute.Color]; ok && !given("raw") {
			config.Layout = picture.Layout
		}
		if picture, ok := config.Given[compute.Color]; ok && !given("size") && !given("sizes") {
			config.Sizes = []image.Point{picture.Size}
		}
		if f.baseline != nil {
			if err := f.baseline.Suits(dev.Info(), config); err != nil {
				return err
			}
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
	var unpaired error
	if f.baseline != nil {
		unpaired = f.baseline.Compare(result, config.Warn)
	}
	show := result.Table
	if f.asJSON {
		show = func(w io.Writer) error { return writeJSON(w, result) }
	} else if f.asGo {
		show = result.GoLines
	}
	if err := cmp.Or(show(cmd.OutOrStdout()), save(f.svg, result.SVG), save(f.trace, result.Trace), unpaired); err != nil {
		return err
	}
	// A wrong picture matters more than its speed.
	if cmd.Flags().Changed("tolerance") {
		if err := result.CheckPictures(f.tolerance); err != nil {
			return err
		}
	}
	if f.failIfSlower > 0 {
		return result.CheckSpeed(f.failIfSlower)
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
