//go:build cgo

package main

import (
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/chainflags"
	"github.com/vkfx/vkfx/internal/command/view"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/feed"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/internal/pixel"
)

// maxWindowSide is past any display, and within what GPUs take for an image.
const maxWindowSide = 16384

var (
	tunings = map[string]compute.Tuning{"auto": compute.Auto, "gpu": compute.GPU, "cpu": compute.CPU}
	alphas  = map[string]compute.Alpha{"straight": compute.Straight, "premultiplied": compute.Premultiplied, "data": compute.DataAlpha}
)

type flags struct {
	chains                                            chainflags.Flags
	inputs                                            []string
	alpha, kernels, sizeText, screenshot, decoderArgs string
	transfer, primaries                               string
	frames                                            int

	size    image.Point
	options compute.Options
	device  device.Options
	feed    feed.Options
	saves   view.Saves
}

func (f *flags) add(cmd *cobra.Command) {
	set := cmd.Flags()
	f.chains.Add(cmd)
	set.StringArrayVar(&f.inputs, "input", nil, "a further still or sequence such as depth, motion or mask, as `NAME=FILE`")
	set.Float32Var(&f.feed.DepthScale, "depth-scale", 1, "multiplies depth; integer files are read as 0..1 first")
	set.StringVar(&f.alpha, "alpha", "", "the `NAME` of what alpha means: data, premultiplied, straight")
	set.StringVar(&f.decoderArgs, "decoder-args", "", "ffmpeg's input `OPTIONS` for a video, as in \"-hwaccel auto\"")
	set.StringVar(&f.transfer, "transfer", "", "the `NAME` of the input's curve, whatever its tags say: hlg, linear, pq, srgb")
	set.StringVar(&f.primaries, "primaries", "", "the `NAME` of the input's gamut, whatever its tags say: aces, acescg, bt2020, bt709, p3")
	set.Float32Var(&f.feed.Color.Peak, "peak", 0, "the input's brightest light, from 100 to 10000 `NITS`")
	set.BoolVar(&f.options.Linear, "linear", false, "work in linear light")
	set.StringVar(&f.kernels, "kernels", "auto", "the `NAME` of the kernels' tuning: auto, cpu, gpu")
	set.StringVar(&f.device.Device, "device", os.Getenv("VKFX_DEVICE"), "an `INDEX` or part of a name from vkfx devices; also read from VKFX_DEVICE")
	set.BoolVar(&f.device.Validate, "validate", false, "run under Khronos validation, and fail on any message")
	set.StringVar(&f.sizeText, "size", "1280x720", "of the window, as `WxH`")
	set.IntVar(&f.frames, "frames", 0, "quit after `N` frames, skipping none of a video's")
	set.StringVar(&f.saves.Preset, "save-preset", "", "the `FILE` that the look is saved to; by default a new look.toml")
	set.StringVar(&f.saves.Frame, "save-frame", "", "the `FILE` that the result is saved to; by default a new frame.png each time")
	set.StringVar(&f.screenshot, "screenshot", "", "save the window at the last of --frames as `FILE`")
}

// settle checks the flags, and works out the options that they stand for.
func (f *flags) settle(given func(flag string) bool, args []string) (err error) {
	if f.feed.DecoderArgs, err = shlex.Split(f.decoderArgs); err != nil {
		return fmt.Errorf("--decoder-args: %w", err)
	}
	f.feed.Warn = say
	if len(args) > 0 {
		f.feed.Path = args[0]
	}
	var known bool
	if f.options.Tuning, known = tunings[strings.ToLower(f.kernels)]; !known {
		return fmt.Errorf("--kernels %q: choose from auto, cpu, gpu", f.kernels)
	}
	if alpha, known := alphas[strings.ToLower(f.alpha)]; known {
		f.feed.Alpha = &alpha
	} else if given("alpha") {
		return fmt.Errorf("--alpha %q: choose from data, premultiplied, straight", f.alpha)
	}
	f.feed.Color.Transfer, known = pixel.TransferByName[strings.ToLower(f.transfer)]
	if !known && given("transfer") {
		return fmt.Errorf("--transfer %q: choose from hlg, linear, pq, srgb", f.transfer)
	}
	f.feed.Color.Primaries, known = pixel.PrimariesByName[strings.ToLower(f.primaries)]
	if !known && given("primaries") {
		return fmt.Errorf("--primaries %q: choose from aces, acescg, bt2020, bt709, p3", f.primaries)
	}
	f.feed.Inputs = map[string]string{}
	for _, text := range f.inputs {
		name, path, _ := strings.Cut(text, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if name == "" || path == "" || name == compute.Color || f.feed.Inputs[name] != "" {
			return fmt.Errorf("--input %q: give each further input once, as in depth=FILE", text)
		}
		f.feed.Inputs[name] = path
	}
	f.saves.Read = f.feed.Files()
	width, height, _ := strings.Cut(strings.ToLower(f.sizeText), "x")
	f.size.X, _ = strconv.Atoi(strings.TrimSpace(width)) // a mistake leaves it out of range
	f.size.Y, _ = strconv.Atoi(strings.TrimSpace(height))

	switch {
	case min(f.size.X, f.size.Y) < 1 || max(f.size.X, f.size.Y) > maxWindowSide:
		return fmt.Errorf("--size %q: write a size as in 1280x720, with 1 to %d pixels a side", f.sizeText, maxWindowSide)
	case !(f.feed.DepthScale > 0) || math.IsInf(float64(f.feed.DepthScale), 0):
		return errors.New("--depth-scale must be a number above 0")
	case given("peak") && !(f.feed.Color.Peak >= 100 && f.feed.Color.Peak <= pixel.PQNits):
		return errors.New("--peak must be from 100 to 10000 nits")
	case given("frames") && f.frames < 1:
		return errors.New("--frames must be 1 or more")
	case given("save-frame") && media.CheckStillName(f.saves.Frame) != nil:
		return fmt.Errorf("--save-frame: %w", media.CheckStillName(f.saves.Frame))
	case given("screenshot"):
		return f.checkScreenshot()
	}
	return nil
}

func (f *flags) checkScreenshot() error {
	format, known := imagefile.FormatOf(f.screenshot)
	switch {
	case f.frames == 0:
		return errors.New("--screenshot needs --frames N, to say when")
	case !known || !format.Holds(8):
		return fmt.Errorf("--screenshot %q: the name must end in .png, .jpg, .tif or .bmp", f.screenshot)
	}
	return nil
}

// touched lists what the viewer reads and writes.
func (f *flags) touched(stack edit.Stack) overwrite.Files {
	return overwrite.Files{Read: append(stack.Files(), f.saves.Read...), Written: []string{f.screenshot}, Output: "the screenshot"}
}

func (f *flags) stack() (edit.Stack, error) {
	chain, err := f.chains.Read()
	return edit.FromChain(chain), err
}
