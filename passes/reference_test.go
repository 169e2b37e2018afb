package passes_test

import (
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/conform"
	"github.com/vkfx/vkfx/internal/gputest"
)

var tunings = []compute.Tuning{compute.CPU, compute.GPU}

func try(t *testing.T, trial conform.Trial) {
	t.Helper()
	result, err := trial.Run(t.Context(), gputest.Shared(t))
	if err != nil {
		t.Fatalf("%v: %v", trial, err)
	}
	if !result.OK() {
		t.Errorf("%v: %v, but %g are allowed", trial, result.Worst, result.Tolerance)
	}
}

func TestEveryKernelAtAwkwardSizes(t *testing.T) {
	for _, effect := range conform.Effects {
		for _, tuning := range tunings {
			t.Run(effect+"/"+tuning.String(), func(t *testing.T) {
				for _, trial := range conform.Trials(effect, tuning) {
					try(t, trial)
				}
			})
		}
	}
}
