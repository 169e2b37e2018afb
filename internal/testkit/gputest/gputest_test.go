package gputest

import (
	"image"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
)

// run calls test as a test of its own, and reports whether that failed.
func run(t *testing.T, test func(testing.TB)) bool {
	inner := &recorder{TB: t}
	test(inner)
	for _, cleanup := range slices.Backward(inner.cleanups) {
		cleanup()
	}
	return inner.failed
}

type recorder struct {
	testing.TB
	cleanups []func()
	failed   bool
}

func (r *recorder) Cleanup(f func())      { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Errorf(string, ...any) { r.failed = true }

// race records two writes to one image with no barrier between them.
func race(t *testing.T, d *device.Device) {
	t.Helper()
	img, err := gpu.Of(d).NewImage("raced", device.RGBA8, image.Pt(1, 1))
	if err != nil {
		t.Fatal(err)
	}
	batch, err := gpu.Of(d).NewBatch(gpu.ComputeQueue)
	if err != nil {
		t.Fatal(err)
	}
	c, err := batch.Begin()
	if err != nil {
		t.Fatal(err)
	}
	c.Barrier(0, gpu.Transfer, img)
	c.Clear(img)
	c.Clear(img)
}

func TestOnlyAValidationMessageFailsTheTest(t *testing.T) {
	for name, open := range map[string]func(testing.TB) *device.Device{"Open": Open, "Shared": Shared} {
		if !run(t, func(tb testing.TB) { race(t, open(tb)) }) {
			t.Errorf("%s: a test with a hazard passed", name)
		}
		if run(t, func(tb testing.TB) { open(tb) }) {
			t.Errorf("%s: the next test failed too", name)
		}
	}
}

func TestSharedOutlivesATest(t *testing.T) {
	var first *device.Device
	run(t, func(tb testing.TB) { first = Shared(tb) })
	if Shared(t) != first {
		t.Error("the second test got another device")
	}
}
