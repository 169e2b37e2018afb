package main

import (
	"cmp"
	"image"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/media"
)

type applyFlags struct {
	outputs outputFlags
	devices cli.Device
	inputs  cli.Inputs
	ranges  rangeFlags
	replace confirmFlag
	job     apply.Job

	size        image.Point
	stats, json bool
}

func newApply() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use:   "apply [-e CHAIN | -p PRESET]... IN OUT [--also [-e CHAIN]... OUT]...",
		Short: "Run effects on a picture, a folder, a sequence or a video",
		Long: "Run effects on a picture, a folder, a numbered sequence (shot_%04d.png), a video, a URL or a pipe (-).\n" +
			"\"vkfx effects\" lists what a chain can hold.",
		Example: "  vkfx apply -e color=saturation=1.3,gaussian=4 in.png out.png\n" +
			"  vkfx apply -e bloom,motionblur=0.6 in.mp4 out.mp4\n" +
			"  vkfx apply -e sss=2000 --input depth=z_%04d.png shot_%04d.png out_%04d.png\n" +
			"  vkfx apply -e dof=focus=9.5,tonemap shot.%04d.exr out.%04d.png\n" +
			"  vkfx apply -e denoise in.mov 1080.mp4 --also -e scale=1280 720.mp4\n" +
			"  vkfx apply -p cinematic photos graded\n" +
			"  vkfx apply -e edge --raw rgba --size 1920x1080 - -",
		Args: func(*cobra.Command, []string) error { return f.outputs.finish() },
		RunE: f.run,
	}
	f.outputs.add(cmd)
	addNoOptimize(cmd, &f.outputs.chains.Options)
	f.devices.Add(cmd)
	f.ranges.add(cmd)
	f.replace.add(cmd)
	f.addInputFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.job.KeepMetadata, "keep-metadata", false,
		"keep EXIF, XMP, an EXR's private attributes and a phone's metadata, including any location")
	flags.BoolVar(&f.job.KeepChannels, "keep-channels", true,
		"keep an EXR's other channels and parts beside the result; --keep-channels=false drops them")
	cli.Choice(cmd, &f.job.HWAccel, "hwaccel", "none", map[string]bool{"none": false, "vulkan": true},
		"decode and encode video on the device, with the libraries of FFmpeg 8 or 9")
	flags.BoolVar(&f.job.Recursive, "recursive", false, "also process the folders inside a folder")
	flags.Var(&cli.Value{Kind: "string", Parse: f.job.Shard.Parse}, "shard",
		"process only part `I/N` of a folder, a sequence or a video, with I from 1")
	flags.BoolVar(&f.job.SkipExisting, "skip-existing", false, "skip outputs that are finished, to resume a run")
	flags.BoolVar(&f.stats, "stats", false, "say whether decoding, the device or encoding was the bottleneck")
	flags.BoolVar(&f.json, "json", false, "print progress to standard output as JSON Lines, at most once a second")
	return cmd
}

func (f *applyFlags) addInputFlags(cmd *cobra.Command) {
	f.inputs.Add(cmd)
	addLayer(cmd, &f.inputs.Layer)
	cli.Size(cmd, &f.size, compute.MaxSide, "the size of raw frames")
	cli.Choice(cmd, &f.inputs.Matrix, "matrix", "", map[string]compute.Matrix{
		"bt601": compute.BT601, "bt709": compute.BT709, "bt2020": compute.BT2020,
		"601": compute.BT601, "709": compute.BT709, "2020": compute.BT2020,
	}, "override the input's YUV matrix")
	ranges := map[string]*bool{"limited": new(false), "full": new(true), "tv": new(false), "pc": new(true)}
	cli.Choice(cmd, &f.inputs.FullRange, "range", "", ranges, "override the input's YUV range")
}

func (f *applyFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.outputs.read(&f.job); err != nil {
		return err
	}
	if err := f.parse(cmd, args); err != nil {
		return err
	}
	console := newConsole(cmd.ErrOrStderr())
	if f.json {
		console.lines = newProgressLines(cmd.OutOrStdout())
	}
	job := f.job
	job.Options, job.Inputs, job.Stdout = f.outputs.chains.Options, f.inputs.Spec, cmd.OutOrStdout()
	job.Inputs.Report, job.Progress = console.report, console
	if f.replace.asks() {
		job.Confirm = f.replace.confirm
	}
	return f.devices.With(func(dev *device.Device) error {
		job.Options = f.devices.Tuned(dev, job.Options)
		stats, err := job.Run(cmd.Context(), dev)
		console.finish(err == nil)
		if err == nil && f.stats {
			console.printStats(stats)
		}
		if err == nil && f.json {
			console.lines.finish(stats)
		}
		return err
	})
}

// parse checks the flags that depend on each other, and completes the job.
func (f *applyFlags) parse(cmd *cobra.Command, args []string) (err error) {
	job, given := &f.job, cmd.Flags().Changed
	job.ChannelsRequested = job.KeepChannels && given("keep-channels")
	if f.json && slices.ContainsFunc(job.Outputs, func(o apply.Output) bool { return o.Path == media.Stdio }) {
		return usage.Errorf("--json prints to standard output, so no frames can go there")
	}
	if raw := job.Outputs[0].Raw; raw != nil {
		f.inputs.Raw = new(*raw)
		f.inputs.Raw.Size = f.size
	} else if given("size") {
		return usage.Errorf("--size gives the size of --raw frames; to resize, use -e scale=width=%d:height=%d",
			f.size.X, f.size.Y)
	}
	job.Range, err = f.ranges.parse(given)
	return cmp.Or(f.inputs.Parse(cmd, args), err)
}
