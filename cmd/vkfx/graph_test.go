package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

func TestGraphNeedsNoDevice(t *testing.T) {
	t.Setenv("VK_DRIVER_FILES", "/no/driver")
	type counts struct {
		Dispatches, Barriers int
		Transient            int `json:"transient_bytes"`
	}
	for chain, want := range map[string]counts{
		"color=2":                    {1, 0, 0},
		"color=2,gaussian=4,color=2": {1, 0, 0},
		"bloom":                      {3, 2, 2 * 4 * 960 * 540},
	} {
		var got counts
		check(t, json.Unmarshal(vkfx(t, nil, "graph", "-e", chain, "--json").succeeds(t), &got))
		wantEqual(t, chain, got, want)
	}
	vkfx(t, nil, "graph", "-e", "color=2,sss").prints(t, "in:depth")
}

func TestGraphWritesSmallModulesWithNoDevice(t *testing.T) {
	t.Setenv("VK_DRIVER_FILES", "/no/driver")
	folder := filepath.Join(t.TempDir(), "new", "modules")
	vkfx(t, nil, "graph", "-e", "color=1.2", "--spirv", folder).succeeds(t)
	path := filepath.Join(folder, "01-color.spv")
	code := readFile(t, path)
	if m, err := spirv.Parse(path, code); err != nil || len(m.Constants) > 0 || len(code) >= 20000 {
		t.Errorf("%d bytes: %v", len(code), err)
	}
}

func TestGraphDoesNotWriteAModuleOverItsShader(t *testing.T) {
	code := readFile(t, "../../internal/command/demo/ripple.spv")
	inTempDir(t)
	check(t, errors.Join(os.WriteFile("a.spv", code, 0o600), os.Symlink("a.spv", "01-a.spv.spv")))
	vkfx(t, nil, "graph", "-e", "shader=a.spv", "--spirv", ".").says(t, 2, "a.spv")
}

func TestGraphReportsWhatTheDriverMade(t *testing.T) {
	const radeon = "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json"
	report := func(t *testing.T, figure string) {
		var plan struct {
			Steps []struct {
				Milliseconds float64 `json:"compile_ms"`
				Stats        map[string]float64
			}
		}
		check(t, json.Unmarshal(vkfx(t, nil, "graph", "-e", "sss", "--stats", "--json").succeeds(t), &plan))
		if s := plan.Steps; len(s) != 2 || s[1].Milliseconds <= 0 || figure != "" && s[1].Stats[figure] <= 0 {
			t.Errorf("got %+v", plan)
		}
		vkfx(t, nil, "graph", "-e", "sss", "--stats").prints(t, "compile ms", figure)
	}
	report(t, "")
	t.Run("on RADV with no hardware", func(t *testing.T) {
		if _, err := os.Stat(radeon); err != nil {
			t.Skip("Mesa's driver for Radeons is not installed")
		}
		t.Setenv("VK_DRIVER_FILES", radeon)
		t.Setenv("RADV_FORCE_FAMILY", "navi21")
		t.Setenv("VKFX_DEVICE", "")
		report(t, "VGPRs")
	})
}

func TestGraphvizReadsThePlan(t *testing.T) {
	runShell(t, `"$VKFX" graph -e bloom,motionblur --dot | dot -Tsvg`).prints(t, "bloom.extract")
}

func TestEffectsAndDevicesAreListed(t *testing.T) {
	list := vkfx(t, nil, "effects")
	for _, e := range passes.All() {
		list.prints(t, e.Name+": ", e.Example)
	}
	vkfx(t, nil, "effects", "blom").says(t, 2, `"bloom"`)
	var devices []struct{ Name string }
	check(t, json.Unmarshal(vkfx(t, nil, "devices", "--json").succeeds(t), &devices))
	if len(devices) == 0 || devices[0].Name == "" {
		t.Errorf("got %+v", devices)
	}
}
