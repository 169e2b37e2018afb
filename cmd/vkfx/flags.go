package main

import (
	"image"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/files/media"
)

// These flags are shared by several subcommands. Those that the viewer has too are in package cli.

var fullHD = image.Pt(1920, 1080)

func addNoOptimize(cmd *cobra.Command, o *compute.Options) {
	cmd.Flags().BoolVar(&o.NoOptimize, "no-optimize", false, "one dispatch and one image per step, as a chain of Blits has")
}

func addLayer(cmd *cobra.Command, layer *string) {
	cmd.Flags().StringVar(layer, "layer", "", "the `NAME` of the EXR layer that holds the colour")
}

// addFormat is for commands that may have no file to take a layout from.
func addFormat(cmd *cobra.Command, l *compute.Layout) {
	cli.Choice(cmd, l, "raw", "rgba", media.RawFormats, "the frames' pixel format")
}
