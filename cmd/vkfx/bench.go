package main

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

type benchFlags struct {
	chains               chainFlags
	devices              deviceFlags
	inputs               inputFlags
	replace              confirmFlag
	layout               func(def compute.Alpha) compute.Layout
	size                 size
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
			"That keeps its own size and format unless others are given.",
		Example: "  vkfx bench -e bloom --sizes 1920x1080,3840x2160\n  vkfx bench -e bloom --against no-optimize\n" +
			"  vkfx bench -e dof=3 --input depth=z.exr shot.png --trace dof.json\n" +
			"  vkfx bench -e gaussian=8 --against gaussian=4 --fail-if-slower 2\n  vkfx bench --size 3840x2160 --report report.txt",
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	f.layout = addLayoutFlags(cmd)
	f.chains.add(cmd)
	f.devices.add(cmd)
	f.inputs.add(cmd)
	f.replace.add(cmd)
	flags := cmd.Flags()
	flags.Var(&f.size, "size", "of the frames")
	flags.StringSliceVar(&f.sizes, "sizes", nil, "sweep these sizes, as in `WxH,WxH`")
	flags.IntVar(&f.frames, "frames", 30, "how many frames to time")
	flags.StringVar(&f.against, "against", "", "compare with this `CHAIN` or preset, or with the same chain as gpu, cpu or no-optimize")
	flags.Float64Var(&f.failIfSlower, "fail-if-slower", 0, "fail if the chain surely takes more than `RATIO` times the time of --against")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.BoolVar(&f.asGo, "go", false, "print Go benchmark lines, for benchstat")
	flags.StringVar(&f.svg, "svg", "", "also draw a chart in `FILE`")
	flags.StringVar(&f.trace, "trace", "", "also write a timeline to `FILE`, which Perfetto opens")
	flags.StringVar(&f.report, "report", "", "check, and also write the device, the checks and the times to `FILE`")
	flags.BoolVar(&f.verify, "check", false, "first check every kernel against its float64 reference")
	cmd.MarkFlagsMutuallyExclusive("json", "go")
	cmd.MarkFlagsMutuallyExclusive("size", "sizes")
	return cmd
}

func (f *benchFlags) config(given func(flag string) bool) (c bench.Config, err error) {
	written := slices.DeleteFunc([]string{f.svg, f.trace, f.report}, func(path string) bool { return path == "" })
	slices.Sort(written)
	switch {
	case f.frames < bench.MinFrames:
		return c, apply.Usagef("--frames must be at least %d", bench.MinFrames)
	case given("fail-if-slower") && (f.against == "" || !(f.failIfSlower > 0)):
		return c, apply.Usagef("--fail-if-slower takes a ratio above 0, and needs --against")
	case f.against != "" && f.label() == "":
		return c, apply.Usagef("--against needs a chain to compare: add -e CHAIN or -p PRESET")
	case len(written) != len(slices.Compact(written)):
		return c, apply.Usagef("--svg, --trace and --report each need a file of their own")
	}
	c.Frames, c.Layout = f.frames, f.layout(compute.Straight)
	if len(f.sizes) == 0 {
		f.sizes = []string{f.size.String()}
	}
	for _, text := range f.sizes {
		if err := f.size.Set(text); err != nil {
			return c, apply.Usagef("--sizes %q: %v", text, err)
		}
		if !slices.Contains(c.Sizes, image.Point(f.size)) {
			c.Sizes = append(c.Sizes, image.Point(f.size))
		}
	}
	return c, nil
}

func (f *benchFlags) run(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	config, err := f.config(given)
	if err != nil {
		return err
	}
	chains, err := f.subjects(&config, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	config.Warn = func(message string) { warn(cmd.ErrOrStderr(), message) }
	job := apply.Job{Build: chains.Build, ChainFiles: chainFiles(chains), Stdin: cmd.InOrStdin(), Report: func(message string) { report(cmd.ErrOrStderr(), message) }}
	if len(args) > 0 {
		job.In = args[0]
	}
	if given("alpha") {
		job.Alpha = &config.Layout.Alpha
	}
	if err := f.inputs.settle(&job); err != nil {
		return err
	}
	files := job.Sources()
	files.Written, files.Stdout = []string{f.svg, f.trace, f.report}, cmd.OutOrStdout()
	if err := files.Check(); err != nil {
		return err
	}
	if err := f.replace.confirm(cmd.Context(), files.Written); err != nil {
		return err
	}
	f.devices.Statistics = true
	return f.devices.with(func(dev *device.Device) error {
		if config.Given, err = job.FirstFrames(cmd.Context(), dev); err != nil {
			return err
		}
		if picture, ok := config.Given[compute.Color]; ok && !given("raw") {
			config.Layout = picture.Layout
		}
		if picture, ok := config.Given[compute.Color]; ok && !given("size") && !given("sizes") {
			config.Sizes = []image.Point{picture.Size}
		}
		config.Tune(tuned(cmd, dev, compute.Options{}).Settings)
		return f.measure(cmd, dev, config)
	})
}

func (f *benchFlags) measure(cmd *cobra.Command, dev *device.Device, config bench.Config) error {
	// The files are made first, so that a wrong name costs no waiting.
	files := map[string]*outfile.File{}
	for _, path := range []string{f.svg, f.trace, f.report} {
		if path == "" {
			continue
		}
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
	if err := cmp.Or(f.print(cmd.OutOrStdout(), result), save(f.svg, result.SVG), save(f.trace, result.Trace)); err != nil {
		return err
	}
	for _, c := range result.Comparisons {
		if f.failIfSlower > 0 && c.Ratio.Low > f.failIfSlower {
			return fmt.Errorf("at %dx%d, %s takes at least %.3fx the time of %s, past the limit of %g", c.Width, c.Height, c.Label, c.Ratio.Low, c.Against, f.failIfSlower)
		}
	}
	return nil
}

// gather checks and times. A report is saved even if that fails, since it is then needed most.
func (f *benchFlags) gather(cmd *cobra.Command, dev *device.Device, config bench.Config, save func(string, func(io.Writer) error) error) (*bench.Report, error) {
	ctx, log := cmd.Context(), cmd.OutOrStdout()
	if f.asJSON || f.asGo {
		log = cmd.ErrOrStderr()
	}
	if f.report != "" {
		dossier, err := bench.Gather(ctx, dev, config, version(), log)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		write := dossier.Text
		if f.asJSON {
			write = func(w io.Writer) error { return writeJSON(w, dossier) }
		}
		return dossier.Bench, cmp.Or(save(f.report, write), err)
	}
	if f.verify {
		if err := conform.Check(ctx, dev, config.Subjects[0].Options, log); err != nil {
			return nil, err
		}
	}
	return bench.Run(ctx, dev, config)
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
