package gpu_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/vk"
)

func TestListedDevicesOpen(t *testing.T) {
	for _, info := range must(device.List()) {
		for _, wanted := range []string{strconv.Itoa(info.Index), strings.ToUpper(info.Name)} {
			d := must(device.Open(device.Options{Device: wanted, CacheDir: t.TempDir()}))
			if got := d.Info(); got.Name != info.Name || got.Limits.ImageSide < 4096 || got.Limits.Allocation <= 0 {
				t.Errorf("%q opened %+v, want %+v", wanted, got, info)
			}
			wantError(t, "Close", d.Close(), nil)
		}
	}
	wantError(t, "an unknown name", errorOf(device.Open(device.Options{Device: "abacus"})), device.ErrNoDevice)
}

func TestNoDriver(t *testing.T) {
	for _, name := range []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "missing.json"))
	}
	wantError(t, "List", errorOf(device.List()), device.ErrNoDevice)
	wantError(t, "Open", errorOf(device.Open(device.Options{})), device.ErrNoDevice)
	wantError(t, "Open with validation", errorOf(device.Open(device.Options{Validate: true})), device.ErrNoDevice)
}

func TestUnopenedDevice(t *testing.T) {
	for _, d := range []*device.Device{nil, {}} {
		wantError(t, "Wrap", errorOf(d.Wrap(device.HostImage{})), device.ErrNoDevice)
		wantError(t, "Close", d.Close(), nil)
		if d.Info() != (device.Info{}) {
			t.Error("an unopened device describes itself")
		}
	}
}

func TestUseAfterClosingTheDevice(t *testing.T) {
	d, m := validated(t), affine(t, device.RGBA8)
	r, batch := newRig(d, m), must(d.NewBatch(gpu.ComputeQueue))
	r.frame(must(batch.Begin()))
	wantError(t, "Submit", batch.Submit(), nil)
	wantError(t, "Close with work pending", d.Close(), nil)
	wantError(t, "a second Close", d.Close(), nil)
	for what, err := range map[string]error{
		"Err":         d.Err(),
		"NewImage":    errorOf(d.NewImage("i", device.RGBA8, size)),
		"NewBuffer":   errorOf(d.NewBuffer("b", 4, gpu.Mapped)),
		"NewBatch":    errorOf(d.NewBatch(gpu.ComputeQueue)),
		"NewTimer":    errorOf(d.NewTimer(1)),
		"Pipeline":    errorOf(d.pipeline(m)),
		"NewBindings": errorOf(r.pipeline.NewBindings()),
		"Spans":       errorOf(r.timer.Spans(nil)),
		"Begin":       errorOf(batch.Begin()),
		"Submit":      batch.Submit(),
		"Wait":        batch.Wait(),
	} {
		wantError(t, what, err, device.ErrClosed)
	}
	r.staging.Close()
	if r.staging.Bytes() != nil || d.Usage() != (gpu.Usage{}) {
		t.Errorf("a closed device holds %+v", d.Usage())
	}
}

func TestALostDeviceTakesNoMoreWork(t *testing.T) {
	d := validated(t)
	batch, other := must(d.NewBatch(gpu.ComputeQueue)), must(d.NewBatch(gpu.ComputeQueue))
	must(other.Begin())
	submits := 0
	intercept(t, func(command string) vk.Result {
		if command == "vkQueueSubmit" {
			submits++
			if submits == 3 {
				return vk.ErrorDeviceLost
			}
		}
		return vk.Success
	})
	for _, want := range []error{nil, nil, device.ErrDeviceLost} {
		must(batch.Begin())
		wantError(t, "Submit", batch.Submit(), want)
	}
	wantError(t, "Begin", errorOf(batch.Begin()), device.ErrDeviceLost)
	wantError(t, "another batch", other.Submit(), device.ErrDeviceLost)
	if submits != 3 {
		t.Errorf("%d submits, want 3", submits)
	}
}

func TestGoroutinesShareADevice(t *testing.T) {
	d, m := validated(t), affine(t, device.RGBA8)
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { wantError(t, "run", run(d, newRig(d, m).frame), nil) })
	}
	all.Wait()
	if n := d.Usage().Pipelines; n != 1 {
		t.Errorf("%d pipelines, want 1", n)
	}
}
