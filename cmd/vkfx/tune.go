package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/cli"
	"github.com/vkfx/vkfx/internal/command/tune"
	"github.com/vkfx/vkfx/internal/command/tune/stored"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/printable"
)

const longestSearch = 24 * 60 * 60

func newTune() *cobra.Command {
	var (
		devices cli.Device
		config  tune.Config
		seconds float64
	)
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Find the fastest workgroup size and method for each kernel on this device",
		Long: "Search group sizes, strip lengths and methods on this device, and keep those that are faster beyond noise\n" +
			"and pass the reference check. Later runs use the result unless they name a tuning with --kernels.",
		Example: "  vkfx tune\n  vkfx tune --seconds 300 --size 1920x1080",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !(seconds > 0 && seconds <= longestSearch) {
				return usage.Errorf("--seconds must be above 0, and at most %d", longestSearch)
			}
			config.Length, config.Log = time.Duration(seconds*float64(time.Second)), cmd.ErrOrStderr()
			return devices.With(func(dev *device.Device) error { return runTune(cmd, dev, config) })
		},
	}
	cmd.Flags().Float64Var(&seconds, "seconds", 60, "how long to search; checking and timing the result come after")
	cli.Size(cmd, &config.Size, compute.MaxSide, "the frames' size, if not one that suits the device")
	cli.Choice(cmd, &config.From, "kernels", "auto", cli.Tunings, "the tuning to start from")
	devices.Add(cmd)
	return cmd
}

func runTune(cmd *cobra.Command, dev *device.Device, config tune.Config) error {
	path, err := stored.Path(dev.Info())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	result, err := tune.Run(cmd.Context(), dev, config)
	if err != nil {
		return err
	}
	if err := stored.Write(file, dev.Info(), result.Knobs); err != nil {
		return err
	}
	if err := result.Table(cmd.OutOrStdout()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "\ncandidates tried: %d; the result is in %s\n",
		result.Tried, printable.Line(path))
	return err
}
