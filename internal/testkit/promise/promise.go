// Package promise keeps the record, in the folder api, of what releases have
// promised: exported names, flags and effect parameters. A line that the user docs show
// is changed or taken out only with an upgrade step in the changelog.
package promise

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Update says that tests should add to records, and rewrite what docs they generate.
var Update = flag.Bool("update", false, "add what is new to the records in api, and regenerate tables in docs")

// Check fails for each recorded line that is not among the present ones, unless
// stillHolds, which may be nil, says otherwise; and for each that is not yet recorded.
func Check(t *testing.T, path string, present []string, stillHolds func(line string) bool) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	broken, added := compare(recorded, present, stillHolds)
	for _, line := range broken {
		t.Errorf("%s promises this, which is gone or changed: %s", path, line)
	}
	if len(added) > 0 && !*Update {
		t.Errorf("these are new; to promise them for good, run this test with -update:\n%s", strings.Join(added, "\n"))
	} else if len(added) > 0 {
		all := slices.Compact(slices.Sorted(slices.Values(append(recorded, added...))))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func compare(recorded, present []string, stillHolds func(string) bool) (broken, added []string) {
	broken = slices.DeleteFunc(slices.Clone(recorded), func(line string) bool {
		return slices.Contains(present, line) || stillHolds != nil && stillHolds(line)
	})
	return broken, slices.DeleteFunc(slices.Clone(present), func(line string) bool { return slices.Contains(recorded, line) })
}

// Flags lists a command, its flags with their types and defaults, and its subcommands.
func Flags(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name := cmd.CommandPath() + " --" + f.Name
		lines = append(lines, fmt.Sprintf("%s %s default %q", name, f.Value.Type(), f.DefValue))
		if f.Shorthand != "" {
			lines = append(lines, name+" is also -"+f.Shorthand)
		}
		if complete, ok := cmd.GetFlagCompletionFunc(f.Name); ok {
			choices, _ := complete(cmd, nil, "")
			for _, choice := range choices {
				lines = append(lines, name+" takes "+choice)
			}
		}
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, Flags(sub)...)
	}
	return lines
}
