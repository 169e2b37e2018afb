package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

func TestLaterRunsPickUpWhatTuneStored(t *testing.T) {
	inTempDir(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := vkfx(t, nil, "tune", "--validate", "--seconds", "0.01", "--size", "64x36")
	found := regexp.MustCompile(`(?s)BEFORE ms +AFTER ms.*gaussian=4.*the result is in (.*)\n`).FindStringSubmatch(r.stdout)
	if r.status != 0 || found == nil {
		t.Fatalf("got %+v", r)
	}
	path := found[1]
	var settings compute.Settings
	check(t, json.Unmarshal(readFile(t, path), &settings))
	store := func(change func(*compute.Settings)) []byte {
		s := settings
		s.Knobs = map[string]int{"separable.method": 2}
		change(&s)
		text, err := json.Marshal(s)
		check(t, err)
		writeFile(t, path, text)
		return text
	}
	graph := func(args ...string) result {
		return vkfx(t, nil, append([]string{"graph", "--stats", "-e", "gaussian=1"}, args...)...)
	}

	sound := store(func(*compute.Settings) {})
	tuned, named := graph().succeeds(t), graph("--kernels", "cpu").succeeds(t)
	if !bytes.Contains(tuned, []byte("[square]")) || !bytes.Contains(named, []byte("[slide]")) {
		t.Errorf("the plans are\n%s\nand\n%s", tuned, named)
	}
	out := string(vkfxBench(t, "-e", "gaussian=1", "--size", "64x36").succeeds(t))
	if !strings.Contains(out, "as vkfx tune set it") || strings.Contains(out, "gaussian.x") {
		t.Errorf("bench gives %s", out)
	}

	writeFile(t, "in.raw", make([]byte, 16))
	for name, c := range map[string]struct {
		spoil func()
		want  string
	}{
		"another driver":  {func() { store(func(s *compute.Settings) { s.Driver += ".1" }) }, "stale"},
		"another version": {func() { store(func(s *compute.Settings) { s.Version = "v0.0.1" }) }, "stale"},
		"other kernels":   {func() { store(func(s *compute.Settings) { s.Kernels = "" }) }, "stale"},
		"a wild value":    {func() { store(func(s *compute.Settings) { s.Knobs["rows.width"] = 0 }) }, "rows.width is 0"},
		"cut off":         {func() { writeFile(t, path, sound[:40]) }, "damaged"},
		"null":            {func() { writeFile(t, path, []byte("null")) }, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			c.spoil()
			vkfxApply(t, nil, "--raw", "rgba", "--size", "2x2", "in.raw", "-").says(t, 0, "warning", path, c.want)
		})
	}
	for _, seconds := range []string{"0", "-1", "NaN", "1e99"} {
		vkfx(t, nil, "tune", "--seconds", seconds).says(t, 2, "--seconds")
	}
}
