package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

func newGraph() *cobra.Command {
	var (
		chains        cli.Chain
		frame         = fullHD
		asJSON, asDot bool
		folder        string
		devices       cli.Device
		color         inputs.Spec
		layout        compute.Layout
		replace       confirmFlag
	)
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Print the plan that a chain compiles to",
		Long: "Print the plan that a chain compiles to: its dispatches, what was fused into them, its images and its\n" +
			"barriers. It plans for a GPU and for opaque rgba frames unless told otherwise, and only --stats needs a device.",
		Example: "  vkfx graph -e color=1.2,bloom\n  vkfx graph -e bloom --no-optimize --dot | dot -Tsvg > plan.svg\n" +
			"  vkfx graph -e dof --stats --spirv modules",
		Args: cobra.NoArgs,
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		chain, err := chains.Read()
		if err != nil {
			return err
		}
		l := color.Color.Apply(layout)
		l.Size, l.Alpha = frame, *cmp.Or(color.Alpha, new(compute.Opaque))
		var plan *compute.Plan
		var builds []planview.Build
		if devices.Statistics {
			err = devices.With(func(dev *device.Device) (err error) {
				plan, builds, err = planview.BuildOn(dev, chain.Build, l, devices.Tuned(dev, chains.Options))
				return err
			})
		} else {
			plan, err = planview.Suppose(chain.Build, l, chains.Options)
		}
		if err != nil {
			return err
		}
		cli.Warn(cmd, plan.Warnings()...)
		var modules []string
		if cmd.Flags().Changed("spirv") {
			modules = planview.ModulePaths(folder, plan)
		}
		files := overwrite.Files{Read: cli.ChainFiles(chain), Written: modules, Stdout: cmd.OutOrStdout()}
		if err := files.Check(); err != nil {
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
	chains.Add(cmd)
	addNoOptimize(cmd, &chains.Options)
	cli.AddColor(cmd, &color)
	addFormat(cmd, &layout)
	replace.add(cmd)
	devices.Add(cmd)
	cli.Size(cmd, &frame, compute.MaxSide, "the frames' size")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asDot, "dot", false, "print Graphviz")
	cmd.Flags().StringVar(&folder, "spirv", "", "also write each dispatch's linked module into this `DIR`")
	cmd.Flags().BoolVar(&devices.Statistics, "stats", false,
		"build the pipelines on the device, and add the compile times and the driver's statistics")
	cmd.MarkFlagsMutuallyExclusive("json", "dot")
	cmd.MarkFlagsMutuallyExclusive("stats", "dot")
	return cmd
}
