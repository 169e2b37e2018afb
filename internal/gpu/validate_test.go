package gpu_test

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/vk"
)

// twoDispatches writes an image and then reads it.
func twoDispatches(t *testing.T, d testDevice, barrier bool) error {
	r := newRig(d, affine(t, device.RGBA8))
	last := must(d.NewImage("last", device.RGBA8, size))
	second := r.bind(r.target, last)
	return run(d, func(c *gpu.Commands) {
		c.Update(r.uniforms, uniforms)
		c.Barrier(gpu.Transfer, gpu.Compute, r.source, r.target, last)
		c.Dispatch(r.bindings, groups)
		if barrier {
			c.Barrier(gpu.Compute, gpu.Compute)
		}
		c.Dispatch(second, groups)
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
	wantError(t, "run", twoDispatches(t, validated(t), true), nil)
}

func TestValidationNeedsItsLayer(t *testing.T) {
	t.Setenv("VK_LAYER_PATH", t.TempDir())
	wantError(t, "Open", errorOf(device.Open(device.Options{Validate: true})), device.ErrUnsupported)
}

// A loader refuses to name an extension of a layer that is newer than itself.
func TestHazardsAreReportedWhenTheLoaderRefusesTheLayersExtension(t *testing.T) {
	failFirst(t, "vkCreateInstance", 1, vk.ErrorExtensionNotPresent)
	err := twoDispatches(t, open(t, device.Options{Validate: true}), false)
	if !errors.Is(err, device.ErrValidation) || !strings.Contains(err.Error(), "READ_AFTER_WRITE") {
		t.Errorf("got %v, want a read-after-write hazard", err)
	}
}

// This is the real case, with the system's loader and the layer that scripts/test.sh --conda installs.
func TestHazardsAreReportedByANewerLayer(t *testing.T) {
	peers := filepath.Join(must(os.UserCacheDir()), "vkfx", "peers")
	library := filepath.Join(peers, "lib", "libVkLayer_khronos_validation.so")
	manifest, err := os.ReadFile(filepath.Join(peers, "share", "vulkan", "explicit_layer.d", "VkLayer_khronos_validation.json"))
	if err != nil {
		t.Skip("the newer layer is not installed")
	}
	// The manifest names its library with no folder, so as it stands it finds the system's older one.
	for what, name := range map[string]string{"its own library": library, "the system's library": filepath.Base(library)} {
		folder := t.TempDir()
		edited := bytes.Replace(manifest, []byte(filepath.Base(library)), []byte(name), 1)
		must(0, os.WriteFile(filepath.Join(folder, "layer.json"), edited, 0o600))

		// It takes a new process to load the newer C++ library that the layer needs.
		child := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^TestAMissingBarrierIsReported$")
		child.Env = append(child.Environ(), "VK_LAYER_PATH="+folder, "LD_PRELOAD="+filepath.Join(peers, "lib", "libstdc++.so.6"))
		if out, err := child.Output(); err != nil || bytes.Contains(out, []byte("VUID")) {
			t.Errorf("with %s: %v\n%s", what, err, out)
		}
	}
}
