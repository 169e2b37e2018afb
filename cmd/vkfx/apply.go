package main

import (
	"fmt"
	"image"
	"math/big"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

type applyFlags struct {
	chains  chainFlags
	devices deviceFlags
	inputs  inputFlags
	ranges  rangeFlags
	replace confirmFlag
	job     apply.Job

	raw                     compute.Layout
	size                    size
	alpha                   compute.Alpha
	fullRange               bool
	shard, fps, encoderArgs string
	stats                   bool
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
	f.chains.add(cmd)
	f.devices.add(cmd)
	f.inputs.add(cmd)
	f.ranges.add(cmd)
	f.replace.add(cmd)
	flags := cmd.Flags()
	addChoice(cmd, &f.raw, "raw", "", media.RawFormats, "read and write headerless frames")
	flags.Var(&f.size, "size", "of raw frames")
	addChoice(cmd, &f.alpha, "alpha", "", alphas, "what alpha means, if not straight, or premultiplied in an EXR")
	addChoice(cmd, &f.job.Matrix, "matrix", "", map[string]compute.Matrix{
		"bt601": compute.BT601, "bt709": compute.BT709, "bt2020": compute.BT2020, "601": compute.BT601, "709": compute.BT709, "2020": compute.BT2020,
	}, "the YUV matrix, whatever the tags or the height say")
	addChoice(cmd, &f.fullRange, "range", "", map[string]bool{"limited": false, "full": true, "tv": false, "pc": true}, "the YUV range, whatever the tags say")
	addChoice(cmd, &f.job.To, "to", "", map[string]media.Signal{"sdr": media.SDR, "hdr10": media.HDR10, "hlg": media.HLG}, "the output's kind of colour, if not the input's")
	flags.IntVar(&f.job.Quality, "quality", imagefile.DefaultQuality, "of JPEG and WebP output, from 1 to 100, at which WebP is lossless, as it is by default from a lossless WebP")
	flags.IntVar(&f.job.Bits, "bits", 0, "in a sample of the output: 8, 16 or 32 for a picture, and 8, 10, 12 or in a master 16 for video (default the input's)")
	flags.BoolVar(&f.job.KeepMetadata, "keep-metadata", false, "keep EXIF, XMP, an EXR's private attributes and a phone's keys, with any location in them")
	flags.BoolVar(&f.job.KeepChannels, "keep-channels", true, "keep an EXR's other channels and parts beside the result; --keep-channels=false drops them")
	flags.StringVar(&f.job.Compression, "compression", "", "by `NAME`: zip, zips, piz, rle or none for EXR; none, lzw or zip for TIFF; fast, zip, best, none or 0 to 9 for PNG (default an EXR's or a TIFF's own, else the first)")
	flags.BoolVar(&f.job.Recursive, "recursive", false, "also do the folders inside a folder")
	flags.StringVar(&f.fps, "fps", "25", "the frame `RATE` of video made from a sequence or raw frames, as in 24 or 30000/1001; an EXR may state its own")
	flags.StringVar(&f.encoderArgs, "encoder-args", "", "ffmpeg's output `OPTIONS`, which override the defaults, as in \"-c:v ffv1\"")
	flags.StringVar(&f.shard, "shard", "", "do part `I/N` of a folder, a sequence or a video, with I from 1")
	flags.BoolVar(&f.job.SkipExisting, "skip-existing", false, "leave outputs that are finished, to resume a run")
	flags.BoolVar(&f.stats, "stats", false, "say whether decoding, the device or encoding was the limit")
	return cmd
}

func (f *applyFlags) run(cmd *cobra.Command, args []string) error {
	chain, err := f.chains.chain(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if err := f.settle(cmd.Flags().Changed); err != nil {
		return err
	}
	if args[1] == media.Stdio && isTerminal(cmd.OutOrStdout()) {
		return apply.Usagef("standard output is a terminal: name a file, or pipe the frames to a program")
	}
	console := newConsole(cmd.ErrOrStderr())
	job := f.job
	job.Build, job.Options, job.LeadIn = chain.Build, f.chains.options, chain.PreRoll()
	job.ChainFiles, job.MayRedact = chainFiles(chain), chain.Has("within")
	job.In, job.Out, job.Stdin, job.Stdout = args[0], args[1], cmd.InOrStdin(), cmd.OutOrStdout()
	job.Report, job.Progress = console.report, console
	if f.replace.asks() {
		job.Confirm = f.replace.confirm
	}
	return f.devices.with(func(dev *device.Device) error {
		job.Options = tuned(cmd, dev, job.Options)
		stats, err := job.Run(cmd.Context(), dev)
		console.finish(err == nil)
		if err == nil && f.stats {
			console.printStats(stats)
		}
		return err
	})
}

// settle checks the flags and moves them into the job.
func (f *applyFlags) settle(given func(flag string) bool) (err error) {
	job := &f.job
	job.Compression = strings.ToLower(job.Compression)
	job.ChannelsRequested = job.KeepChannels && given("keep-channels")
	f.raw.Size = image.Point(f.size)
	if given("raw") {
		job.Raw = &f.raw
	} else if given("size") {
		return apply.Usagef("--size gives the size of --raw frames; to resize, use -e scale=width=%d:height=%d", f.size.X, f.size.Y)
	}
	if given("alpha") {
		job.Alpha = &f.alpha
	}
	if given("range") {
		job.FullRange = &f.fullRange
	}
	if err := f.inputs.settle(job); err != nil {
		return err
	}
	if job.Range, err = f.ranges.settle(given); err != nil {
		return err
	}
	if job.EncoderArgs, err = shlex.Split(f.encoderArgs); err != nil {
		return apply.Usagef("--encoder-args: %v", err)
	}
	if given("fps") {
		if job.Rate = parseRate(f.fps); !job.Rate.Known() {
			return apply.Usagef("--fps %q: write a rate as in 24, 29.97 or 30000/1001", f.fps)
		}
	}
	if given("bits") && (job.Bits < 8 || job.Bits > 32) {
		return apply.Usagef("--bits must be 8, 16 or 32 for a picture, and 8, 10 or 12 for video")
	}
	if given("shard") {
		part := media.ParseRatio(f.shard)
		job.Shard = (apply.Shard{Index: int(part.Num), Count: int(part.Den)})
		if !part.Known() || part.Num > part.Den {
			return apply.Usagef("--shard %q: write I/N, with I from 1 to N", f.shard)
		}
	}
	if job.Quality < 1 || job.Quality > 100 {
		return apply.Usagef("--quality must be from 1 to 100")
	}
	if !given("quality") {
		job.Quality = 0 // so that a lossless WebP stays lossless
	}
	return nil
}

// parseRate takes 23.976, 29.97 and 59.94 for the NTSC rates that they stand for.
func parseRate(text string) media.Ratio {
	if exact, ok := map[string]string{"23.976": "24000/1001", "29.97": "30000/1001", "59.94": "60000/1001"}[text]; ok {
		text = exact
	}
	rate, ok := new(big.Rat).SetString(text)
	if !ok {
		return media.Ratio{}
	}
	return media.ParseRatio(rate.String())
}
