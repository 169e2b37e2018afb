package main

import (
	"fmt"
	"image"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/printable"
)

const largestTile = 1920

func newDemo() *cobra.Command {
	var (
		devices cli.Device
		replace confirmFlag
		options compute.Options
		path    string
		tile    = image.Pt(480, 270)
	)
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Show every effect on the built-in scene, as one labelled sheet",
		Example: "  vkfx demo\n  vkfx demo --size 960x540 -o sheet.jpg",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format, _ := imagefile.FormatOf(path); !format.Holds(8) {
				return usage.Errorf("%s: the sheet's name must end in .png, .jpg, .tif or .bmp", path)
			}
			if err := replace.confirm(cmd.Context(), []string{path}); err != nil {
				return err
			}
			return devices.With(func(dev *device.Device) error {
				sheet, err := demo.Sheet(cmd.Context(), dev, tile, devices.Tuned(dev, options))
				if err != nil {
					return err
				}
				stills := media.Stills{Warn: cli.Reporter(cmd)}
				if err := stills.Write(cmd.Context(), path, media.Still{Frame: compute.FrameOf(sheet)}); err != nil {
					return err
				}
				fmt.Fprintln(cmd.ErrOrStderr(), "wrote", printable.Line(path))
				return nil
			})
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "vkfx-demo.png", "the `FILE` to write")
	cli.Size(cmd, &tile, largestTile, "the size of one picture on the sheet")
	cli.AddKernels(cmd, &options.Tuning)
	addNoOptimize(cmd, &options)
	devices.Add(cmd)
	replace.add(cmd)
	return cmd
}
