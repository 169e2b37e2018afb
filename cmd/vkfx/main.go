// Command vkfx runs post-processing effects on the GPU.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/internal/printable"
	"github.com/vkfx/vkfx/passes"
)

func main() {
	os.Exit(run(untilSignal(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run returns the exit status: 0, 1 for a failure, or 2 for a wrong command line.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot(stdout)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetErr(stderr)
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

	message, status := err.Error(), 1
	missing, isMissing := errors.AsType[*compute.MissingInputError](err)
	recording, isRecording := errors.AsType[*apply.RecordingError](err)
	switch {
	case ctx.Err() != nil && isRecording:
		message = "interrupted; " + recording.Kept()
	case ctx.Err() != nil:
		message = "interrupted"
	case !parsed:
		message, status = fmt.Sprintf("%s (see %s --help)", strings.Join(strings.Fields(message), " "), cmd.CommandPath()), 2
	case isMissing:
		message, status = fmt.Sprintf("the chain needs the input %q: add --input %[1]s=FILE", missing.Name), 2
	case errors.Is(err, passes.ErrInvalid), errors.Is(err, apply.ErrUsage), errors.Is(err, overwrite.ErrRefused), errors.Is(err, media.ErrBits):
		status = 2
	}
	report(stderr, message)
	return status
}

func report(stderr io.Writer, message string) {
	fmt.Fprintln(stderr, "vkfx:", printable.Line(message))
}

func newRoot(stdout io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:           "vkfx",
		Short:         "Post-processing effects as Vulkan compute shaders",
		Example:       "  vkfx apply -e color=saturation=1.3,gaussian=4 in.png out.png\n  vkfx demo",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(stdout)
	root.AddCommand(newApply(), newDemo(), newEffects(), newDevices(), newGraph(), newBench(), newTune())
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  vkfx help apply"
		case "completion":
			cmd.Example = "  source <(vkfx completion bash)"
			for _, shell := range cmd.Commands() {
				shell.Example = "  vkfx completion " + shell.Name()
			}
		}
	}
	return root
}

// release is set by scripts/release.sh.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(devel)"
}
