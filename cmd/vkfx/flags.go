package main

import (
	"fmt"
	"image"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/chainflags"
	"github.com/vkfx/vkfx/internal/command/opendevice"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// A choice is a flag that takes one of a set of names.
type choice[T any] struct {
	value *T
	names map[string]T
	name  string
}

func addChoice[T any](cmd *cobra.Command, value *T, flag, def string, names map[string]T, help string) {
	sorted := slices.Sorted(maps.Keys(names))
	cmd.Flags().Var(&choice[T]{value, names, def}, flag, help+": "+strings.Join(sorted, ", "))
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(sorted, cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
}

func (c *choice[T]) String() string { return c.name }
func (c *choice[T]) Type() string   { return "NAME" }

func (c *choice[T]) Set(name string) error {
	value, ok := c.names[strings.ToLower(name)]
	if !ok {
		return fmt.Errorf("choose from %s", strings.Join(slices.Sorted(maps.Keys(c.names)), ", "))
	}
	*c.value, c.name = value, name
	return nil
}

// A size is a flag such as 1920x1080.
type size image.Point

var fullHD = size{1920, 1080}

func (s *size) Type() string { return "WxH" }

func (s *size) String() string {
	if *s == (size{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (s *size) Set(text string) error {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	s.X, _ = strconv.Atoi(strings.TrimSpace(width))
	s.Y, _ = strconv.Atoi(strings.TrimSpace(height))
	if min(s.X, s.Y) < 1 || max(s.X, s.Y) > compute.MaxSide {
		return fmt.Errorf("write a size as in 1920x1080, with 1 to %d pixels a side", compute.MaxSide)
	}
	return nil
}

// chainFlags say what to run, and how to compile it.
type chainFlags struct {
	chainflags.Flags
	options compute.Options
}

var tunings = map[string]compute.Tuning{"auto": compute.Auto, "gpu": compute.GPU, "cpu": compute.CPU}

func (f *chainFlags) add(cmd *cobra.Command) {
	f.Add(cmd)
	var names []string
	for _, e := range passes.All() {
		names = append(names, e.Name)
	}
	_ = cmd.RegisterFlagCompletionFunc("effects", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoSpace|cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
	_ = cmd.RegisterFlagCompletionFunc("preset", cobra.FixedCompletions(passes.Presets(), cobra.ShellCompDirectiveDefault))                          // the flag was just added
	cmd.Flags().BoolVar(&f.options.Linear, "linear", false, "work in linear light")
	addCompileFlags(cmd, &f.options)
}

func addCompileFlags(cmd *cobra.Command, o *compute.Options) {
	addChoice(cmd, &o.Tuning, "kernels", "auto", tunings, "which tuning of the kernels")
	cmd.Flags().BoolVar(&o.NoOptimize, "no-optimize", false, "one dispatch and one image per step, as Blit would do")
}

// chain reads the chain, and reports its warnings.
func (f *chainFlags) chain(stderr io.Writer) (passes.Chain, error) {
	chain, err := f.Read()
	if err != nil {
		return nil, err
	}
	warn(stderr, chain.Warnings()...)
	return chain, nil
}

func warn(stderr io.Writer, warnings ...string) {
	for _, warning := range warnings {
		report(stderr, "warning: "+warning)
	}
}

// chainFiles lists what a chain from the command line was read from.
func chainFiles(chain passes.Chain) []string {
	paths := chain.Files()
	for _, e := range chain {
		if preset, ok := e.(*passes.Preset); ok && preset.Path != "" {
			paths = append(paths, preset.Path)
		}
	}
	return paths
}

var alphas = map[string]compute.Alpha{"straight": compute.Straight, "premultiplied": compute.Premultiplied, "data": compute.DataAlpha}

// addLayoutFlags is for commands that have no file to take a layout from.
func addLayoutFlags(cmd *cobra.Command) func(def compute.Alpha) compute.Layout {
	var l compute.Layout
	var alpha compute.Alpha
	addChoice(cmd, &l, "raw", "rgba", media.RawFormats, "the frames' format")
	addChoice(cmd, &alpha, "alpha", "", alphas, "what alpha means")
	return func(def compute.Alpha) compute.Layout {
		l.Alpha = def
		if cmd.Flags().Changed("alpha") {
			l.Alpha = alpha
		}
		return l
	}
}

// deviceFlags say which device to open.
type deviceFlags struct {
	device.Options
	cmd *cobra.Command
}

func (f *deviceFlags) add(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().StringVar(&f.Device, "device", os.Getenv("VKFX_DEVICE"), "an `INDEX` or part of a name from vkfx devices; also read from VKFX_DEVICE")
	cmd.Flags().BoolVar(&f.Validate, "validate", false, "run under Khronos validation, and fail on any message")
}

// with runs work on the device, and closes it.
func (f *deviceFlags) with(work func(*device.Device) error) error {
	dev, err := opendevice.Open(f.Options, func(message string) { report(f.cmd.ErrOrStderr(), message) })
	if err != nil {
		return err
	}
	if err := work(dev); err != nil {
		_ = dev.Close() // the first error is the cause
		return err
	}
	return dev.Close()
}
