//go:build cgo

package main

import (
	"image"
	"math"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/command/view"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
)

// maxWindowSide is past any display, and within what GPUs take for an image.
const maxWindowSide = 16384

type flags struct {
	chains  cli.Chain
	inputs  cli.Inputs
	devices cli.Device

	size       image.Point
	frames     int
	screenshot string
	saves      view.Saves
}

func (f *flags) add(cmd *cobra.Command) {
	f.chains.Add(cmd)
	f.inputs.Add(cmd)
	f.devices.Add(cmd)
	f.size = image.Pt(1280, 720)
	cli.Size(cmd, &f.size, maxWindowSide, "the window's size")
	set := cmd.Flags()
	// The viewer has promised these as plain strings.
	for _, name := range []string{"alpha", "kernels", "primaries", "size", "transfer"} {
		set.Lookup(name).Value.(*cli.Value).Kind = "string"
	}
	set.Var(cli.Int(&f.frames, 0, 1, math.MaxInt, "1 or more"), "frames", "quit after `N` frames, dropping none of a video's")
	set.StringVar(&f.saves.Preset, "save-preset", "", "save the look to `FILE` (default a new look.toml)")
	set.StringVar(&f.saves.Frame, "save-frame", "", "save the result to `FILE` (default a new frame.png each time)")
	set.StringVar(&f.screenshot, "screenshot", "", "save the window at the last of --frames as `FILE`")
}

// parse checks the flags that depend on each other.
func (f *flags) parse(cmd *cobra.Command, args []string) error {
	if err := f.inputs.Parse(cmd, args); err != nil {
		return err
	}
	f.saves.Read = f.inputs.Files().Read
	given := cmd.Flags().Changed
	format, _ := imagefile.FormatOf(f.screenshot)
	switch err := media.CheckStillName(f.saves.Frame); {
	case given("save-frame") && err != nil:
		return usage.Errorf("--save-frame: %v", err)
	case given("screenshot") && f.frames == 0:
		return usage.Errorf("--screenshot needs --frames N, to say when")
	case given("screenshot") && !format.Holds(8):
		return usage.Errorf("--screenshot %q: the name must end in .png, .jpg, .tif or .bmp", f.screenshot)
	}
	return nil
}
