package main

import (
	"math"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/apply"
)

// inputFlags say what is read besides IN, and how.
type inputFlags struct {
	further     []string
	layer       string
	decoderArgs string
	depthScale  float32
	color       colorFlags
}

func (f *inputFlags) add(cmd *cobra.Command) {
	f.color.add(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.further, "input", nil, "a further input such as depth, motion or mask, as `NAME=FILE`: a still, or a sequence or video as long as IN; FILE#CHANNEL picks a channel")
	flags.StringVar(&f.layer, "layer", "", "the `NAME` of the EXR layer that holds the colour")
	flags.StringVar(&f.decoderArgs, "decoder-args", "", "ffmpeg's input `OPTIONS` for the video that is worked on, as in \"-hwaccel auto\"")
	flags.Float32Var(&f.depthScale, "depth-scale", 1, "multiplies depth; integer files are read as 0..1 first")
}

// settle checks the flags and moves them into a job.
func (f *inputFlags) settle(job *apply.Job) (err error) {
	if job.DecoderArgs, err = shlex.Split(f.decoderArgs); err != nil {
		return apply.Usagef("--decoder-args: %v", err)
	}
	job.Inputs, job.Layer, job.DepthScale = map[string]string{}, f.layer, f.depthScale
	for _, text := range f.further {
		name, path, _ := strings.Cut(text, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if name == "" || path == "" || name == compute.Color || job.Inputs[name] != "" {
			return apply.Usagef("--input %q: give each further input once, as in depth=FILE", text)
		}
		job.Inputs[name] = path
	}
	if !(job.DepthScale > 0) || math.IsInf(float64(job.DepthScale), 0) {
		return apply.Usagef("--depth-scale must be a number above 0")
	}
	job.Color = f.color.ColorOverride
	return f.color.check()
}
