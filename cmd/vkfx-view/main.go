//go:build cgo

// Command vkfx-view shows a chain of effects live in a window.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/opendevice"
	"github.com/vkfx/vkfx/internal/command/tune/stored"
	"github.com/vkfx/vkfx/internal/command/view"
	"github.com/vkfx/vkfx/internal/command/view/feed"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/internal/printable"
	"github.com/vkfx/vkfx/passes"
)

// GLFW must be called from the process's first thread.
func init() { runtime.LockOSThread() }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// Printing the chain to a closed pipe becomes an error on screen.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(ctx))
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
		SilenceErrors:         true,
		SilenceUsage:          true,
		DisableFlagsInUseLine: true,
		CompletionOptions:     cobra.CompletionOptions{DisableDefaultCmd: true},
		Args:                  cobra.MaximumNArgs(1),
	}
	f.add(cmd)
	return cmd
}

// run returns the exit status: 0, 1 for a failure, or 2 for a wrong command line.
func run(ctx context.Context) int {
	var f flags
	parsed := false
	cmd := newCommand(&f)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.settle(cmd.Flags().Changed, args); err != nil {
			return err
		}
		parsed = true
		return show(ctx, &f)
	}
	err := cmd.Execute()
	_, missing := errors.AsType[*compute.MissingInputError](err)
	switch {
	case ctx.Err() != nil:
		say("interrupted")
		return 1
	case err == nil:
		return 0
	case !parsed:
		say(strings.Join(strings.Fields(err.Error()), " ") + " (see vkfx-view --help)")
		return 2
	}
	report(err)
	if missing || errors.Is(err, passes.ErrInvalid) || errors.Is(err, overwrite.ErrRefused) {
		return 2
	}
	return 1
}

func say(message string) { fmt.Fprintln(os.Stderr, "vkfx-view:", printable.Line(message)) }
func report(err error)   { say(view.Explain(err)) }

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(devel)"
}

// show opens the window last, so that no mistake makes one flash by.
func show(ctx context.Context, f *flags) (err error) {
	stack, err := f.stack()
	if err != nil {
		return err
	}
	if err := cmp.Or(f.touched(stack).Check(), f.saves.Check(stack)); err != nil {
		return err
	}
	for _, warning := range stack.Chain().Warnings() {
		say("warning: " + warning)
	}
	// This device settles which one --device means, and decodes video's YUV.
	dev, err := opendevice.Open(f.device, say)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, dev.Close()) }()

	c := view.Config{Frames: f.frames, Saves: f.saves, Stdout: os.Stdout}
	c.Saves.Device = dev
	if c.Feed, err = feed.Open(ctx, dev, f.feed); err != nil {
		return err
	}
	defer c.Feed.Close()
	if c.Session, err = view.NewSession(stack, c.Feed.Layouts, stored.Apply(f.options, dev.Info(), say), report); err != nil {
		return err
	}
	defer c.Session.Close()
	if f.screenshot != "" {
		c.Screenshot = func(img *image.NRGBA) error {
			return media.Stills{Warn: say}.Write(ctx, f.screenshot, media.Still{Frame: compute.FrameOf(img)})
		}
	}

	w, err := openWindow(filepath.Base(cmp.Or(f.feed.Path, "built-in scene"))+" - vkfx-view", f.size)
	if err != nil {
		return err
	}
	defer w.close()
	h, err := host.Open(w, dev.Info(), f.device.Validate)
	if err != nil {
		return err
	}
	return cmp.Or(view.Run(ctx, w, h, c), h.Close())
}
