package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

// outputFlags are those that each output has for itself. --also ends one output's, and starts the next.
type outputFlags struct {
	cmd    *cobra.Command
	chains cli.Chain
	now    apply.Output

	ended []endedOutput
	given []*pflag.Flag // before the latest --also
}

type endedOutput struct {
	apply.Output
	chains cli.Chain
}

var (
	ownFlags = []string{"also", "effects", "preset", "to", "quality", "bits", "compression", "fps", "encoder-args", "raw"}
	// runFlags concern neither an input nor one output, and so may stand anywhere.
	runFlags = []string{
		"stats", "json", "yes", "device", "validate", "kernels", "no-optimize", "hwaccel", "skip-existing", "shard", "help",
	}
)

func (f *outputFlags) add(cmd *cobra.Command) {
	f.cmd = cmd
	f.chains.Add(cmd)
	o, flags := &f.now, cmd.Flags()
	signals := map[string]media.Signal{"sdr": media.SDR, "hdr10": media.HDR10, "hlg": media.HLG}
	cli.Choice(cmd, &o.To, "to", "", signals, "convert the output to SDR or HDR")
	raw := map[string]*compute.Layout{}
	for name, l := range media.RawFormats {
		raw[name] = &l
	}
	cli.Choice(cmd, &o.Raw, "raw", "", raw, "read and write headerless frames in this pixel format")
	flags.Var(cli.Int(&o.Quality, imagefile.DefaultQuality, 1, 100, "from 1 to 100"), "quality",
		"JPEG and WebP quality, from 1 to 100; WebP is lossless at 100, and by default if the input is a lossless WebP")
	const depths = "8, 16 or 32 for a picture, and 8, 10, 12 or in a master 16 for video"
	flags.Var(cli.Int(&o.Bits, 0, 8, 32, depths), "bits", "the output's bit depth: "+depths+" (default the input's)")
	flags.StringVar(&o.Compression, "compression", "", "`NAME` is zip, zips, piz, rle or none for EXR; none, lzw or zip "+
		"for TIFF; fast, zip, best, none or 0 to 9 for PNG (default an EXR's or a TIFF's own, else the first listed)")
	flags.Var(&cli.Value{Kind: "string", Default: "25", Parse: func(text string) (err error) {
		o.Rate, err = parseRate(text)
		return err
	}}, "fps", "the frame `RATE`, as in 24 or 30000/1001: a video's frames are dropped or repeated for it, "+
		"and those of a sequence or a raw file come at it")
	flags.Var(cli.Options(&o.EncoderArgs), "encoder-args",
		"ffmpeg's output `OPTIONS`, which override the defaults, as in \"-c:v ffv1\"")
	also := flags.VarPF(&cli.Value{Kind: "bool", Default: "false", Parse: func(string) error { return f.endOutput() }}, "also", "",
		"start a further output, with its own -e, -p and output flags; its effects go on from the main chain's result")
	also.NoOptDefVal = "true"
}

// endOutput takes the flags since the last --also for the output that has been named since.
func (f *outputFlags) endOutput() (err error) {
	flags := f.cmd.Flags()
	if names := flags.NArg() - len(f.ended); names != 2 && len(f.ended) == 0 {
		return fmt.Errorf("apply takes IN and OUT, but was given %d names", names)
	} else if names != 2 {
		return fmt.Errorf("each --also takes one output, but one was given %d names", names-1)
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		if len(f.ended) > 0 && !slices.Contains(ownFlags, flag.Name) && !slices.Contains(runFlags, flag.Name) {
			err = fmt.Errorf("--%s must stand before the first --also", flag.Name)
		}
		f.given, flag.Changed = append(f.given, flag), false
	})
	f.now.Path, f.now.Compression = flags.Arg(flags.NArg()-1), strings.ToLower(f.now.Compression)
	f.ended, f.now = append(f.ended, endedOutput{f.now, f.chains.Split()}), apply.Output{}
	return err
}

// finish ends the last output, once the command line has been read.
func (f *outputFlags) finish() error {
	err := f.endOutput()
	for _, flag := range f.given {
		flag.Changed = true
	}
	return err
}

// read gives a job its chain and its outputs.
func (f *outputFlags) read(job *apply.Job) error {
	for i, o := range f.ended {
		chain, err := o.chains.Read()
		if err != nil {
			return err
		}
		if i == 0 {
			job.Chain = chain
		} else {
			o.Effects = chain
		}
		if o.Path == media.Stdio && isTerminal(f.cmd.OutOrStdout()) {
			return usage.Errorf("standard output is a terminal: name a file, or pipe the frames to a program")
		}
		job.Outputs, job.ChainFiles = append(job.Outputs, o.Output), append(job.ChainFiles, cli.ChainFiles(chain)...)
	}
	return nil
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
