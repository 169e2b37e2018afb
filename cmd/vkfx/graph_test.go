package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/passes"
)

func TestGraphNeedsNoDevice(t *testing.T) {
	t.Setenv("VK_DRIVER_FILES", "/no/driver")
	type counts struct {
		Dispatches, Barriers int
		Transient            int `json:"transient_bytes"`
	}
	for chain, want := range map[string]counts{
		"color=2":                    {1, 0, 0},
		"color=2,gaussian=4,color=2": {2, 1, 8 * 1920 * 1080},
		"bloom":                      {4, 3, 2 * 8 * 960 * 540},
	} {
		var got counts
		if check(t, json.Unmarshal(vkfx(t, nil, "graph", "-e", chain, "--json").succeeds(t), &got)); got != want {
			t.Errorf("%s: %+v, want %+v", chain, got, want)
		}
	}
	if out := string(vkfx(t, nil, "graph", "-e", "color=2,sss").succeeds(t)); !strings.Contains(out, "in:depth") {
		t.Errorf("got %s", out)
	}
}

func TestGraphvizReadsThePlan(t *testing.T) {
	if out := string(runShell(t, `"$VKFX" graph -e bloom,motionblur --dot | dot -Tsvg`).succeeds(t)); !strings.Contains(out, "bloom.extract") {
		t.Errorf("got %s", out)
	}
}

func TestEffectsAndDevicesAreListed(t *testing.T) {
	text := string(vkfx(t, nil, "effects").succeeds(t))
	for _, e := range passes.All() {
		if !strings.Contains(text, e.Name+": ") || !strings.Contains(text, e.Example) {
			t.Errorf("%s is not listed with its example", e.Name)
		}
	}
	vkfx(t, nil, "effects", "blom").says(t, 2, `"bloom"`)
	var devices []struct{ Name string }
	if check(t, json.Unmarshal(vkfx(t, nil, "devices", "--json").succeeds(t), &devices)); len(devices) == 0 || devices[0].Name == "" {
		t.Errorf("got %+v", devices)
	}
}
