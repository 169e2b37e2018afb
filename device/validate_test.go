package device_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
)

// twoDispatches writes an image and then reads it.
func twoDispatches(t *testing.T, d *device.Device, barrier bool) error {
	r := newRig(d, compile(t, affine), device.RGBA8)
	last := must(d.NewImage("last", device.RGBA8, size))
	second := r.bind(r.target, last)
	return run(d, func(c *device.Commands) {
		c.Update(r.numbers, numbers)
		c.Barrier(device.Transfer, device.Compute, r.source, r.target, last)
		c.Dispatch(r.bindings, push, groups)
		if barrier {
			c.Barrier(device.Compute, device.Compute)
		}
		c.Dispatch(second, push, groups)
	})
}

// If this fails, a clean run of any other test says nothing about its barriers.
func TestAMissingBarrierIsReported(t *testing.T) {
	var log strings.Builder
	d := open(t, device.Options{Validate: true, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	err := twoDispatches(t, d, false)
	wantError(t, "Submit", err, device.ErrValidation)
	if want := "READ_AFTER_WRITE"; err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(log.String(), want) {
		t.Errorf("want %s in the error and the log; got %v and %q", want, err, &log)
	}
	wantError(t, "Err", d.Err(), device.ErrValidation)
	wantError(t, "Close", d.Close(), device.ErrValidation)
}

func TestABarrierSatisfiesValidation(t *testing.T) {
	wantError(t, "run", twoDispatches(t, gputest.Open(t), true), nil)
}

func TestValidationNeedsItsLayer(t *testing.T) {
	t.Setenv("VK_LAYER_PATH", t.TempDir())
	wantError(t, "Open", errorOf(device.Open(device.Options{Validate: true})), device.ErrUnsupported)
}
