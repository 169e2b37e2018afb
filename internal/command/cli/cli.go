// Package cli is what the command lines of vkfx and vkfx-view share: flags, messages and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/internal/printable"
	"github.com/vkfx/vkfx/passes"
)

// Execute runs a program's command, and returns its exit status: 0, 1 for a failure, or 2 for a wrong command line.
func Execute(ctx context.Context, root *cobra.Command) int {
	root.SilenceErrors, root.SilenceUsage = true, true
	// Whatever fails before this hook runs is the command line's fault.
	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateFlagGroups()
		parsed = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}

	message, status := usage.Explain(err), 1
	switch saved, isPartial := errors.AsType[usage.Saved](err); {
	case ctx.Err() != nil && isPartial:
		message = "interrupted; " + string(saved)
	case ctx.Err() != nil:
		message = "interrupted"
	case !parsed:
		message, status = fmt.Sprintf("%s (see %s --help)", strings.Join(strings.Fields(message), " "), cmd.CommandPath()), 2
	case isUsage(err):
		status = 2
	}
	Reporter(root)(message)
	return status
}

func isUsage(err error) bool {
	_, isMissing := errors.AsType[*compute.MissingInputError](err)
	_, isUsage := errors.AsType[usage.Error](err)
	return isMissing || isUsage ||
		errors.Is(err, passes.ErrInvalid) || errors.Is(err, overwrite.ErrRefused) || errors.Is(err, media.ErrBits)
}

// Reporter returns a function that writes a line to standard error, after the program's name.
func Reporter(cmd *cobra.Command) func(message string) {
	return func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), cmd.Root().Name()+":", printable.Line(message)) }
}

// Warn reports warnings.
func Warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		Reporter(cmd)("warning: " + warning)
	}
}
