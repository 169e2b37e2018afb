package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/internal/printable"
)

// A confirmFlag has a command ask before it replaces files, when someone is there to answer.
type confirmFlag struct {
	cmd *cobra.Command
	yes bool
}

func (f *confirmFlag) add(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "replace files without asking; vkfx asks only on a terminal")
}

// asks is false in a script, whose standard input is not a terminal.
func (f *confirmFlag) asks() bool { return !f.yes && isTerminal(f.cmd.InOrStdin()) }

// confirm asks once for all of the outputs that exist, and fails unless the answer is yes.
func (f *confirmFlag) confirm(ctx context.Context, outputs []string) error {
	if !f.asks() {
		return nil
	}
	existing := slices.DeleteFunc(slices.Clone(outputs), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	})
	if len(existing) == 0 {
		return nil
	}
	files := existing[0]
	if len(existing) > 1 {
		files = fmt.Sprintf("%d files, from %s to %s", len(existing), existing[0], existing[len(existing)-1])
	}
	stderr := f.cmd.ErrOrStderr()
	fmt.Fprintf(stderr, "vkfx: replace %s? [y/N] ", printable.Line(files))

	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(f.cmd.InOrStdin()).ReadString('\n') // no line is a no
		answer <- line
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(stderr)
		return ctx.Err()
	case line := <-answer:
		if !strings.HasSuffix(line, "\n") {
			fmt.Fprintln(stderr)
		}
		if word := strings.ToLower(strings.TrimSpace(line)); word == "y" || word == "yes" {
			return nil
		}
	}
	return fmt.Errorf("%s: not replaced; name another output, or add -y", files)
}
