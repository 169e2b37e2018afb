package main

import (
	"image"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

func newGraph() *cobra.Command {
	var (
		chains        chainFlags
		frame         = fullHD
		asJSON, asDot bool
		folder        string
		devices       deviceFlags
		color         colorFlags
		replace       confirmFlag
	)
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Print the plan that a chain compiles to",
		Long: "Print the plan that a chain compiles to: its dispatches, what was fused into them, its images and its\n" +
			"barriers. It plans for a GPU and for opaque rgba frames unless told otherwise, and only --stats needs a device.",
		Example: "  vkfx graph -e color=1.2,bloom\n  vkfx graph -e bloom --no-optimize --dot | dot -Tsvg > plan.svg\n  vkfx graph -e dof --stats --spirv modules",
		Args:    cobra.NoArgs,
	}
	layout := addLayoutFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		chain, err := chains.chain(cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if err := color.check(); err != nil {
			return err
		}
		l := color.Apply(layout(compute.Opaque))
		l.Size = image.Point(frame)
		var plan *compute.Plan
		var builds []planview.Build
		if devices.Statistics {
			err = devices.with(func(dev *device.Device) (err error) {
				plan, builds, err = planview.BuildOn(dev, chain.Build, l, tuned(cmd, dev, chains.options))
				return err
			})
		} else {
			plan, err = planview.Suppose(chain.Build, l, chains.options)
		}
		if err != nil {
			return err
		}
		warn(cmd.ErrOrStderr(), plan.Warnings()...)
		var modules []string
		if cmd.Flags().Changed("spirv") {
			modules = planview.ModulePaths(folder, plan)
		}
		if err := (overwrite.Files{Read: chainFiles(chain), Written: modules, Stdout: cmd.OutOrStdout()}).Check(); err != nil {
			return err
		}
		if err := replace.confirm(cmd.Context(), modules); err != nil {
			return err
		}
		switch err := planview.WriteModules(modules, plan); {
		case err != nil:
			return err
		case asJSON:
			return planview.JSON(cmd.OutOrStdout(), plan, builds)
		case asDot:
			return planview.Dot(cmd.OutOrStdout(), plan)
		}
		return planview.Text(cmd.OutOrStdout(), plan, builds)
	}
	chains.add(cmd)
	color.add(cmd)
	replace.add(cmd)
	devices.add(cmd)
	cmd.Flags().Var(&frame, "size", "of the frames")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asDot, "dot", false, "print Graphviz")
	cmd.Flags().StringVar(&folder, "spirv", "", "also write each dispatch's linked module into this `DIR`")
	cmd.Flags().BoolVar(&devices.Statistics, "stats", false, "build the pipelines on the device, and add the compile times and the driver's statistics")
	cmd.MarkFlagsMutuallyExclusive("json", "dot")
	cmd.MarkFlagsMutuallyExclusive("stats", "dot")
	return cmd
}
