package conform

import (
	"context"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
)

// Check runs every trial in a tuning, or in both for [compute.Auto], and logs a
// line for each effect. It fails if any is out of tolerance.
func Check(ctx context.Context, dev *device.Device, tuning compute.Tuning, log io.Writer) error {
	tunings := []compute.Tuning{tuning}
	if tuning == compute.Auto {
		tunings = []compute.Tuning{compute.GPU, compute.CPU}
	}
	var trials [][]Trial
	for _, effect := range Effects {
		for _, t := range tunings {
			trials = append(trials, Trials(effect, t))
		}
	}
	return check(ctx, dev, trials, log)
}

func check(ctx context.Context, dev *device.Device, groups [][]Trial, log io.Writer) error {
	failures := 0
	for _, trials := range groups {
		verdict, worst := "ok  ", Result{}
		for _, trial := range trials {
			result, err := trial.Run(ctx, dev)
			if err != nil {
				return fmt.Errorf("%v: %w", trial, err)
			}
			if !result.OK() {
				verdict, failures = "FAIL", failures+1
				fmt.Fprintf(log, "     %v: %v\n", trial, result.Worst)
			}
			if result.Steps >= worst.Steps {
				worst = result
			}
		}
		fmt.Fprintf(log, "%s %v  %.2f of %g steps  %s\n", verdict, trials[0].Options.Tuning, worst.Steps, worst.Tolerance, trials[0].Effect)
	}
	if failures > 0 {
		return fmt.Errorf("%d trials are out of tolerance on %s", failures, dev.Info().Name)
	}
	fmt.Fprintln(log)
	return nil
}
