//go:build cgo

// Command vkfx-view shows a chain of effects live in a window.
package main

import (
	"cmp"
	"context"
	"image"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/view"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/command/view/playback"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
)

// GLFW must be called from the process's first thread.
func init() { runtime.LockOSThread() }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// Printing the chain to a closed pipe becomes an error on screen.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(cli.Execute(ctx, newCommand(new(flags))))
}

func newCommand(f *flags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vkfx-view [-e CHAIN | -p PRESET] [IN]",
		Short: "Show effects live on a picture, a sequence, a video or the built-in scene",
		Long: "Show effects live on a picture, a sequence, a video or, with no IN, the built-in scene.\n" +
			"Build a look with the mouse, and save it as a preset. Files are reloaded when saved. Press H for help.",
		Example: "  vkfx-view -e hdrbloom,dof=focus=3,tonemap=agx\n" +
			"  vkfx-view -p look.toml clip.mp4\n" +
			"  vkfx-view -e bloom --frames 10 --screenshot window.png photo.jpg",
		Version:               version(),
		DisableFlagsInUseLine: true,
		CompletionOptions:     cobra.CompletionOptions{DisableDefaultCmd: true},
		Args:                  cobra.MaximumNArgs(1),
		RunE:                  f.run,
	}
	f.add(cmd)
	return cmd
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(devel)"
}

func (f *flags) run(cmd *cobra.Command, args []string) error {
	if err := f.parse(cmd, args); err != nil {
		return err
	}
	chain, err := f.chains.Read()
	if err != nil {
		return err
	}
	stack := edit.FromChain(chain)
	read := append(stack.Files(), f.saves.Read...)
	files := overwrite.Files{Read: read, Written: []string{f.screenshot}, Output: "the screenshot"}
	if err := cmp.Or(files.Check(), f.saves.Check(stack)); err != nil {
		return err
	}
	// This device decides which one --device means, and converts video to RGB. The window has a device of its own.
	err = f.devices.With(func(dev *device.Device) error { return f.show(cmd.Context(), dev, stack) })
	return cmp.Or(cmd.Context().Err(), err)
}

// show opens the window last, so that no mistake makes one flash by.
func (f *flags) show(ctx context.Context, dev *device.Device, stack edit.Stack) (err error) {
	c := view.Config{Frames: f.frames, Saves: f.saves, Stdout: os.Stdout}
	c.Saves.Device = dev
	if c.Player, err = playback.Open(ctx, dev, f.inputs.Spec); err != nil {
		return err
	}
	defer c.Player.Close()
	options := f.devices.Tuned(dev, f.chains.Options)
	if c.Session, err = view.NewSession(stack, c.Player.Layouts, options, f.inputs.Report); err != nil {
		return err
	}
	defer c.Session.Close()
	if f.screenshot != "" {
		c.Screenshot = func(img *image.NRGBA) error {
			return media.Stills{Warn: f.inputs.Report}.Write(ctx, f.screenshot, media.Still{Frame: compute.FrameOf(img)})
		}
	}

	w, err := openWindow(filepath.Base(cmp.Or(f.inputs.In, "built-in scene"))+" - vkfx-view", f.size)
	if err != nil {
		return err
	}
	defer w.close()
	h, err := host.Open(w, dev.Info(), f.devices.Validate)
	if err != nil {
		return err
	}
	return cmp.Or(view.Run(ctx, w, h, c), h.Close())
}
