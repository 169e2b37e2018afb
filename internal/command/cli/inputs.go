package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
)

// AddColor adds the flags that say what the main input's samples mean.
func AddColor(cmd *cobra.Command, s *inputs.Spec) {
	Choice(cmd, &s.Alpha, "alpha", "", map[string]*compute.Alpha{
		"straight": new(compute.Straight), "premultiplied": new(compute.Premultiplied), "data": new(compute.DataAlpha),
	}, "what the input's alpha means (a file's is straight, but an EXR's is premultiplied)")
	Choice(cmd, &s.Color.Transfer, "transfer", "", pixel.TransferByName, "override the input's transfer function")
	Choice(cmd, &s.Color.Primaries, "primaries", "", pixel.PrimariesByName, "override the input's colour primaries")
	nits := float("0", 100, pixel.PQNits, "from 100 to 10000 nits, or auto", func(nits float32) { s.Color.Peak = nits })
	peak := &Value{nits.Kind, nits.Default, func(text string) error {
		if s.Color.AutoPeak = strings.EqualFold(text, "auto"); s.Color.AutoPeak {
			return nil
		}
		return nits.Parse(text)
	}}
	cmd.Flags().Var(peak, "peak", "the input's peak luminance, from 100 to 10000 `NITS`, or auto to measure each scene's "+
		"(default its metadata's, else 1000, or 203 for SDR)")
}

// Inputs are the flags that say what is read, and how.
type Inputs struct {
	inputs.Spec
	aux []string
}

// Add adds them to a command.
func (f *Inputs) Add(cmd *cobra.Command) {
	AddColor(cmd, &f.Spec)
	flags := cmd.Flags()
	flags.Var(Options(&f.DecoderArgs), "decoder-args", "ffmpeg's input `OPTIONS` for a video, as in \"-hwaccel auto\"")
	help := "an auxiliary input, as `NAME=FILE`: a still, or frames in step with IN; FILE#CHANNEL picks a channel"
	f.Scales = map[string]float32{}
	for _, in := range passes.AuxInputs() {
		help += fmt.Sprintf("\n  %s: %s", in.Name, in.Help)
		if in.Scale == nil {
			continue
		}
		set := func(factor float32) { f.Scales[in.Name] = factor }
		set(1)
		flags.Var(float("1", math.SmallestNonzeroFloat32, math.MaxFloat32, "a number above 0", set), in.Name+"-scale",
			"multiplies "+in.Name+"; integer files are read as 0..1 first")
	}
	flags.StringArrayVar(&f.aux, "input", nil, help)
}

// Parse completes the spec, once the command line has been read. The first of args, if any, is the main input.
func (f *Inputs) Parse(cmd *cobra.Command, args []string) error {
	f.Aux, f.Stdin, f.Report = map[string]string{}, cmd.InOrStdin(), Reporter(cmd)
	if len(args) > 0 {
		f.In = args[0]
	}
	for _, text := range f.aux {
		name, path, _ := strings.Cut(text, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if name == "" || path == "" || name == compute.Color || f.Aux[name] != "" {
			return usage.Errorf("--input %q: give each auxiliary input once, as in depth=FILE", text)
		}
		f.Aux[name] = path
	}
	return nil
}
