package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/printable"
)

func newDevices() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the Vulkan devices",
		Example: "  vkfx devices\n  vkfx devices --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := device.List()
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), all)
			}
			t := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(t, "INDEX\tNAME\tTYPE\tDRIVER\tVULKAN\tMEMORY\tLARGEST SIDE")
			for _, d := range all {
				fmt.Fprintf(t, "%d\t%s\t%v\t%s\t%s\t%d MiB\t%d\n",
					d.Index, d.Name, d.Type, d.Driver, d.Vulkan, d.Memory>>20, d.Limits.ImageSide)
			}
			return t.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(printable.JSON(w))
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
