package cli

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/tune/stored"
)

// Device holds the flags that say which device to open.
type Device struct {
	device.Options
	cmd *cobra.Command
}

// Add adds them to a command.
func (f *Device) Add(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().StringVar(&f.Device, "device", os.Getenv("VKFX_DEVICE"),
		"an `INDEX` or part of a name from vkfx devices; also read from VKFX_DEVICE")
	cmd.Flags().BoolVar(&f.Validate, "validate", false, "run under Khronos validation, and fail on any message")
}

// With runs work on the device, and closes it.
func (f *Device) With(work func(*device.Device) error) error {
	log := &openingLog{report: Reporter(f.cmd)}
	f.Logger = slog.New(log)
	dev, err := device.Open(f.Options)
	if err != nil {
		return err
	}
	log.opened.Store(true)
	return cmp.Or(work(dev), dev.Close())
}

// Tuned returns the options with what vkfx tune stored for the device.
func (f *Device) Tuned(dev *device.Device, o compute.Options) compute.Options {
	return stored.Apply(o, dev.Info(), Reporter(f.cmd))
}

// An openingLog reports the warnings of opening a device, such as a fallback to a slower one. Later warnings are
// only about performance, and are dropped.
type openingLog struct {
	report func(message string)
	opened atomic.Bool
}

func (l *openingLog) Enabled(_ context.Context, level slog.Level) bool {
	return level == slog.LevelWarn && !l.opened.Load()
}

func (l *openingLog) Handle(_ context.Context, r slog.Record) error {
	l.report("warning: " + r.Message)
	return nil
}

func (l *openingLog) WithAttrs([]slog.Attr) slog.Handler { return l }
func (l *openingLog) WithGroup(string) slog.Handler      { return l }
