// Command vkfx runs post-processing effects on the GPU.
package main

import (
	"context"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/internal/command/cli"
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
	return cli.Execute(ctx, root)
}

func newRoot(stdout io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:     "vkfx",
		Short:   "Post-processing effects as Vulkan compute shaders",
		Example: "  vkfx apply -e color=saturation=1.3,gaussian=4 in.png out.png\n  vkfx demo",
		Version: version(),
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
