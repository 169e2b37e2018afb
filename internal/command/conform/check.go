package conform

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
)

// Check runs every trial with the options, and logs a line for each row. With
// [compute.Auto] it does so in both tunings, and the settings apply to the device's own.
// It fails if any trial is out of tolerance.
func Check(ctx context.Context, dev *device.Device, o compute.Options, log io.Writer) error {
	all := []compute.Options{{Tuning: o.Tuning, Settings: o.Settings}}
	if o.Tuning == compute.Auto {
		all = []compute.Options{{Tuning: compute.GPU, Settings: o.Settings}, {Tuning: compute.CPU}}
		if dev.Info().Type == device.Software {
			all[0].Settings, all[1].Settings = nil, o.Settings
		}
	}
	var rows []Row
	for _, o := range all {
		rows = append(rows, Rows(o)...)
	}
	return check(ctx, dev, rows, log)
}

// ErrWrong is wrapped by the error of a check that found a wrong pixel.
var ErrWrong = errors.New("out of tolerance")

func check(ctx context.Context, dev *device.Device, rows []Row, log io.Writer) error {
	failures := 0
	for _, row := range rows {
		results, err := row.Run(ctx, dev)
		if err != nil {
			return err
		}
		verdict, worst := "ok  ", Result{}
		for i, result := range results {
			if !result.OK() {
				verdict, failures = "FAIL", failures+1
				fmt.Fprintf(log, "     %v: %v\n", row.Trials[i], result.Worst)
			}
			if result.Steps >= worst.Steps {
				worst = result
			}
		}
		tuning := row.Trials[0].Options.Tuning
		fmt.Fprintf(log, "%s %v  %.2f of %g steps  %s\n", verdict, tuning, worst.Steps, worst.Tolerance, row.Name)
	}
	fmt.Fprintln(log)
	if failures > 0 {
		return fmt.Errorf("%d trials are %w on %s", failures, ErrWrong, dev.Info().Name)
	}
	return nil
}
