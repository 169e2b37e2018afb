package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/passes"
)

func newEffects() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "effects [NAME]",
		Short:   "List the effects and their parameters",
		Example: "  vkfx effects\n  vkfx effects bloom --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			all := passes.All()
			if len(args) == 1 {
				one, err := passes.Lookup(args[0])
				if err != nil {
					return err
				}
				all = []passes.Info{one}
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), all)
			}
			return printEffects(cmd.OutOrStdout(), all)
		},
	}
	for _, e := range passes.All() {
		cmd.ValidArgs = append(cmd.ValidArgs, e.Name)
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printEffects(w io.Writer, all []passes.Info) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, e := range all {
		if i > 0 {
			fmt.Fprintln(t)
		}
		fmt.Fprintf(t, "%s: %s\n", e.Name, e.Summary)
		for _, p := range e.Params {
			fmt.Fprintf(t, "  %s\tdefault %s\t%s\t%s\n", p.Name, p.Default, p.Values(), p.Help)
		}
		fmt.Fprintf(t, "  Example: -e '%s'\n", e.Example)
	}
	return t.Flush()
}
