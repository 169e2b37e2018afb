package main

import (
	"fmt"
	"image"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/printable"
)

const largestTile = 1920

func newDemo() *cobra.Command {
	var (
		devices deviceFlags
		replace confirmFlag
		options compute.Options
		path    string
		tile    = size{480, 270}
	)
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Show every effect on the built-in scene, as one labelled sheet",
		Example: "  vkfx demo\n  vkfx demo --size 960x540 -o sheet.jpg",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format, _ := imagefile.FormatOf(path); !format.Holds(8) {
				return apply.Usagef("%s: the sheet's name must end in .png, .jpg, .tif or .bmp", path)
			}
			if max(tile.X, tile.Y) > largestTile {
				return apply.Usagef("--size is that of one picture on the sheet, up to %d pixels a side", largestTile)
			}
			if err := replace.confirm(cmd.Context(), []string{path}); err != nil {
				return err
			}
			return devices.with(func(dev *device.Device) error {
				sheet, err := demo.Sheet(cmd.Context(), dev, image.Point(tile), tuned(cmd, dev, options))
				if err != nil {
					return err
				}
				stills := media.Stills{Warn: func(message string) { report(cmd.ErrOrStderr(), message) }}
				if err := stills.Write(cmd.Context(), path, media.Still{Frame: compute.FrameOf(sheet)}); err != nil {
					return err
				}
				fmt.Fprintln(cmd.ErrOrStderr(), "wrote", printable.Line(path))
				return nil
			})
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "vkfx-demo.png", "the `FILE` to write")
	cmd.Flags().Var(&tile, "size", "of one picture on the sheet")
	addCompileFlags(cmd, &options)
	devices.add(cmd)
	replace.add(cmd)
	return cmd
}
