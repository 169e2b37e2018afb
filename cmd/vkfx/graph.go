package main

import (
	"image"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/overwrite"
	"github.com/vkfx/vkfx/internal/planview"
)

func newGraph() *cobra.Command {
	var (
		chains        chainFlags
		frame         = fullHD
		asJSON, asDot bool
	)
	cmd := &cobra.Command{
		Use:   "graph",
		Short: "Print the plan that a chain compiles to",
		Long: "Print the plan that a chain compiles to: its dispatches, what was fused into them, its images and its\n" +
			"barriers. It needs no device, and plans for a GPU and for opaque rgba frames unless told otherwise.",
		Example: "  vkfx graph -e color=1.2,bloom\n  vkfx graph -e bloom --no-optimize --dot | dot -Tsvg > plan.svg",
		Args:    cobra.NoArgs,
	}
	layout := addLayoutFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		chain, err := chains.chain()
		if err != nil {
			return err
		}
		if err := (overwrite.Files{Read: chainFiles(chain), Stdout: cmd.OutOrStdout()}).Check(); err != nil {
			return err
		}
		l := layout(compute.Opaque)
		l.Size = image.Point(frame)
		plan, err := planview.Suppose(chain.Build, l, chains.options)
		switch {
		case err != nil:
			return err
		case asJSON:
			return planview.JSON(cmd.OutOrStdout(), plan)
		case asDot:
			return planview.Dot(cmd.OutOrStdout(), plan)
		}
		return planview.Text(cmd.OutOrStdout(), plan)
	}
	chains.add(cmd)
	cmd.Flags().Var(&frame, "size", "of the frames")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asDot, "dot", false, "print Graphviz")
	cmd.MarkFlagsMutuallyExclusive("json", "dot")
	return cmd
}
