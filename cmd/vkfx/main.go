// Command vkfx runs post-processing effects on the GPU.
package main

import (
	"context"
	"image"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/files/media"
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

// These flags are shared by several subcommands. Those that the viewer has too are in package cli.

var fullHD = image.Pt(1920, 1080)

func addNoOptimize(cmd *cobra.Command, o *compute.Options) {
	cmd.Flags().BoolVar(&o.NoOptimize, "no-optimize", false, "one dispatch and one image per step, as a chain of Blits has")
}

func addLayer(cmd *cobra.Command, layer *string) {
	cmd.Flags().StringVar(layer, "layer", "", "the `NAME` of the EXR layer that holds the colour")
}

// addFormat is for commands that may have no file to take a layout from.
func addFormat(cmd *cobra.Command, l *compute.Layout) {
	cli.Choice(cmd, l, "raw", "rgba", media.RawFormats, "the frames' pixel format")
}
