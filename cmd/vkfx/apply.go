package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

type applyFlags struct {
	chains  cli.Chain
	devices cli.Device
	inputs  cli.Inputs
	ranges  rangeFlags
	replace confirmFlag
	job     apply.Job

	raw   compute.Layout
	size  image.Point
	stats bool
}

func newApply() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use:   "apply [-e CHAIN | -p PRESET]... IN OUT",
		Short: "Run effects on a picture, a folder, a sequence or a video",
		Long: "Run effects on a picture, a folder, a numbered sequence (shot_%04d.png), a video or a pipe (-).\n" +
			"\"vkfx effects\" lists what a chain can hold.",
		Example: "  vkfx apply -e color=saturation=1.3,gaussian=4 in.png out.png\n" +
			"  vkfx apply -e bloom,motionblur=0.6 in.mp4 out.mp4\n" +
			"  vkfx apply -e sss=2000 --input depth=z_%04d.png shot_%04d.png out_%04d.png\n" +
			"  vkfx apply -e dof=focus=9.5,tonemap shot.%04d.exr out.%04d.png\n" +
			"  vkfx apply -p cinematic photos graded\n" +
			"  vkfx apply -e edge --raw rgba --size 1920x1080 - -",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("apply takes IN and OUT, but was given %d names", len(args))
			}
			return nil
		},
		RunE: f.run,
	}
	f.chains.Add(cmd)
	addNoOptimize(cmd, &f.chains.Options)
	f.devices.Add(cmd)
	f.ranges.add(cmd)
	f.replace.add(cmd)
	f.addInputFlags(cmd)
	addOutputFlags(cmd, &f.job)
	flags := cmd.Flags()
	flags.BoolVar(&f.job.Recursive, "recursive", false, "also process the folders inside a folder")
	flags.Var(&cli.Value{Kind: "string", Parse: f.job.Shard.Parse}, "shard",
		"process only part `I/N` of a folder, a sequence or a video, with I from 1")
	flags.BoolVar(&f.job.SkipExisting, "skip-existing", false, "skip outputs that are finished, to resume a run")
	flags.BoolVar(&f.stats, "stats", false, "say whether decoding, the device or encoding was the bottleneck")
	return cmd
}

func (f *applyFlags) addInputFlags(cmd *cobra.Command) {
	f.inputs.Add(cmd)
	addLayer(cmd, &f.inputs.Layer)
	cli.Choice(cmd, &f.raw, "raw", "", media.RawFormats, "read and write headerless frames in this pixel format")
	cli.Size(cmd, &f.size, compute.MaxSide, "the size of raw frames")
	cli.Choice(cmd, &f.inputs.Matrix, "matrix", "", map[string]compute.Matrix{
		"bt601": compute.BT601, "bt709": compute.BT709, "bt2020": compute.BT2020,
		"601": compute.BT601, "709": compute.BT709, "2020": compute.BT2020,
	}, "override the input's YUV matrix")
	ranges := map[string]*bool{"limited": new(false), "full": new(true), "tv": new(false), "pc": new(true)}
	cli.Choice(cmd, &f.inputs.FullRange, "range", "", ranges, "override the input's YUV range")
}

func addOutputFlags(cmd *cobra.Command, o *apply.Job) {
	signals := map[string]media.Signal{"sdr": media.SDR, "hdr10": media.HDR10, "hlg": media.HLG}
	cli.Choice(cmd, &o.To, "to", "", signals, "convert the output to SDR or HDR")
	flags := cmd.Flags()
	flags.Var(cli.Int(&o.Quality, imagefile.DefaultQuality, 1, 100, "from 1 to 100"), "quality",
		"JPEG and WebP quality, from 1 to 100; WebP is lossless at 100, and by default if the input is a lossless WebP")
	const depths = "8, 16 or 32 for a picture, and 8, 10, 12 or in a master 16 for video"
	flags.Var(cli.Int(&o.Bits, 0, 8, 32, depths), "bits", "the output's bit depth: "+depths+" (default the input's)")
	flags.BoolVar(&o.KeepMetadata, "keep-metadata", false,
		"keep EXIF, XMP, an EXR's private attributes and a phone's metadata, including any location")
	flags.BoolVar(&o.KeepChannels, "keep-channels", true,
		"keep an EXR's other channels and parts beside the result; --keep-channels=false drops them")
	flags.StringVar(&o.Compression, "compression", "", "`NAME` is zip, zips, piz, rle or none for EXR; none, lzw or zip "+
		"for TIFF; fast, zip, best, none or 0 to 9 for PNG (default an EXR's or a TIFF's own, else the first listed)")
	flags.Var(&cli.Value{Kind: "string", Default: "25", Parse: func(text string) (err error) {
		o.Rate, err = parseRate(text)
		return err
	}}, "fps", "the frame `RATE` of a sequence or raw frames, as in 24 or 30000/1001; an EXR may state its own")
	flags.Var(cli.Options(&o.EncoderArgs), "encoder-args",
		"ffmpeg's output `OPTIONS`, which override the defaults, as in \"-c:v ffv1\"")
}

func (f *applyFlags) run(cmd *cobra.Command, args []string) error {
	chain, err := f.chains.Read()
	if err != nil {
		return err
	}
	if err := f.parse(cmd, args); err != nil {
		return err
	}
	if args[1] == media.Stdio && isTerminal(cmd.OutOrStdout()) {
		return usage.Errorf("standard output is a terminal: name a file, or pipe the frames to a program")
	}
	console := newConsole(cmd.ErrOrStderr())
	job := f.job
	job.Build, job.Options, job.PreRoll = chain.Build, f.chains.Options, chain.PreRoll()
	job.ChainFiles, job.MayRedact = cli.ChainFiles(chain), chain.Has("within")
	job.Inputs, job.Out, job.Stdout = f.inputs.Spec, args[1], cmd.OutOrStdout()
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
		return err
	})
}

// parse checks the flags that depend on each other, and completes the job.
func (f *applyFlags) parse(cmd *cobra.Command, args []string) (err error) {
	job, given := &f.job, cmd.Flags().Changed
	job.Compression = strings.ToLower(job.Compression)
	job.ChannelsRequested = job.KeepChannels && given("keep-channels")
	if given("raw") {
		f.raw.Size, f.inputs.Raw = f.size, &f.raw
	} else if given("size") {
		return usage.Errorf("--size gives the size of --raw frames; to resize, use -e scale=width=%d:height=%d",
			f.size.X, f.size.Y)
	}
	job.Range, err = f.ranges.parse(given)
	return cmp.Or(f.inputs.Parse(cmd, args), err)
}

// parseRate takes 23.976, 29.97 and 59.94 for the NTSC rates that they stand for.
func parseRate(text string) (media.Ratio, error) {
	ntsc := map[string]string{"23.976": "24000/1001", "29.97": "30000/1001", "59.94": "60000/1001"}
	if exact, ok := new(big.Rat).SetString(cmp.Or(ntsc[text], text)); ok {
		if rate := media.ParseRatio(exact.String()); rate.Known() {
			return rate, nil
		}
	}
	return media.Ratio{}, errors.New("write a rate as in 24, 29.97 or 30000/1001")
}

// rangeFlags say which frames are wanted.
type rangeFlags struct{ frames, start, end string }

func (f *rangeFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.frames, "frames", "", "process only frames `A-B`, A- or A, counted from 1 or by file number")
	cmd.Flags().StringVar(&f.start, "start", "", "start at this `TIME`, as in 90.5, 1:30.5 or 0:01:30.5")
	cmd.Flags().StringVar(&f.end, "end", "", "stop before this `TIME`")
}

var (
	frameRange = regexp.MustCompile(`^\s*(-?\d{1,9})\s*(-\s*(-?\d{1,9})?)?\s*$`)
	clockTime  = regexp.MustCompile(`^(\d{1,9}:([0-5]?\d:)?[0-5]?\d(\.\d*)?|\d{1,9}(\.\d*)?|\.\d+)s?$`)
)

func (f *rangeFlags) parse(given func(flag string) bool) (r apply.Range, err error) {
	switch timed := given("start") || given("end"); {
	case timed && given("frames"):
		return r, usage.Errorf("--frames cannot be combined with --start or --end")
	case timed:
		r = apply.Range{Unit: apply.Milliseconds, To: apply.Endless}
		if given("start") {
			r.From, err = parseTime("start", f.start)
		}
		if given("end") && err == nil {
			r.To, err = parseTime("end", f.end)
		}
	case given("frames"):
		found := frameRange.FindStringSubmatch(f.frames)
		if found == nil {
			return r, usage.Errorf("--frames %q: write A-B, A- or A, as in 10-19", f.frames)
		}
		first, _ := strconv.ParseInt(found[1], 10, 64) // the pattern allows only numbers
		last, _ := strconv.ParseInt(found[3], 10, 64)
		r = apply.Range{Unit: apply.FrameNumbers, From: first, To: last + 1}
		if found[2] == "" {
			r.To = first + 1
		} else if found[3] == "" {
			r.To = apply.Endless
		}
	default:
		return r, nil
	}
	if err == nil && r.To <= r.From {
		err = usage.Errorf("the range is empty: it must end after it starts")
	}
	return r, err
}

// parseTime returns whole milliseconds.
func parseTime(flag, text string) (int64, error) {
	if text = strings.TrimSpace(text); !clockTime.MatchString(text) {
		return 0, usage.Errorf("--%s %q: write a time as in 90.5, 1:30.5 or 0:01:30.5", flag, text)
	}
	seconds := 0.0
	for part := range strings.SplitSeq(strings.TrimSuffix(text, "s"), ":") {
		v, _ := strconv.ParseFloat(part, 64) // the pattern allows only numbers
		seconds = 60*seconds + v
	}
	return int64(math.Round(1000 * seconds)), nil
}
