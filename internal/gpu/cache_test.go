package gpu_test

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

func TestAPipelineIsBuiltOnceAndKeptUntilItsLastRelease(t *testing.T) {
	d, m, links := validated(t), affine(t, device.RGBA8), 0
	get := func() *gpu.Pipeline {
		p := d.Pipeline("key", func() (*spirv.Module, error) { links++; return m, nil })
		return must(p, p.Wait(t.Context()))
	}
	first, second := get(), get()
	bindings := must(first.NewBindings())
	for i, release := range []func(){first.Release, second.Release, bindings.Close} {
		if n := d.Usage().Pipelines; n != 1 || links != 1 {
			t.Errorf("before release %d there are %d pipelines, of %d links", i, n, links)
		}
		release()
	}
	if n := d.Usage().Pipelines; n != 0 {
		t.Errorf("%d pipelines are left", n)
	}
}

func TestAFailedPipelineIsNotWorthKeeping(t *testing.T) {
	d, m := validated(t), affine(t, device.RGBA8)
	failFirst(t, "vkCreateComputePipelines", 1, vk.ErrorOutOfDeviceMemory)
	failed, err := d.pipeline(m)
	if err == nil || failed.Reusable() || !must(d.pipeline(m)).Reusable() {
		t.Errorf("after the error %v, the failure is reusable or a second try is not", err)
	}
}

func TestCacheFile(t *testing.T) {
	m, dir := affine(t, device.RGBA8), filepath.Join(t.TempDir(), "new", "folder")
	// use runs a frame and returns the warnings.
	use := func(dir string) string {
		var log strings.Builder
		d := open(t, device.Options{Validate: true, CacheDir: dir, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		wantError(t, "run", run(d, newRig(d, m).frame), nil)
		wantError(t, "Close", d.Close(), nil)
		return log.String()
	}
	only := func() string {
		entries := must(os.ReadDir(dir))
		if len(entries) != 1 {
			t.Fatalf("the folder holds %v, want one file", entries)
		}
		return filepath.Join(dir, entries[0].Name())
	}
	if log := use(dir); log != "" {
		t.Errorf("the first run logged %s", log)
	}
	path := only()
	good, first := must(os.ReadFile(path)), must(os.Stat(path))
	use(dir)
	if !os.SameFile(first, must(os.Stat(only()))) {
		t.Error("a cache that held everything was written again")
	}

	flipped := bytes.Clone(good)
	flipped[len(flipped)-1] ^= 1
	for what, damaged := range map[string][]byte{"empty": {}, "cut off": good[:len(good)-1], "flipped": flipped} {
		wantError(t, what, os.WriteFile(path, damaged, 0o600), nil)
		if log := use(dir); log != "" || bytes.Equal(must(os.ReadFile(only())), damaged) {
			t.Errorf("%s: the file was not quietly replaced: %s", what, log)
		}
	}

	// Permissions would not stop root, so something stands in the way instead.
	if log := use(filepath.Join(path, "below a file")); !strings.Contains(log, "not saved") {
		t.Errorf("with no folder, the log is %q", log)
	}
	must(0, os.Remove(path))
	must(0, os.Mkdir(path, 0o700))
	if log := use(dir); !strings.Contains(log, "not saved") || only() != path {
		t.Errorf("with a folder in the file's place, the log is %q", log)
	}
}

func TestTheDiskCacheCanBeSwitchedOff(t *testing.T) {
	dir := t.TempDir()
	use := func() {
		d := open(t, device.Options{CacheDir: dir, NoDiskCache: true})
		must(d.pipeline(affine(t, device.RGBA8)))
		handles := hosttest.On(t, validated(t).public).Handles
		handles.CacheDir, handles.NoDiskCache = dir, true
		imported := must(device.Import(handles))
		must(testDevice{gpu.Of(imported), imported}.pipeline(affine(t, device.RGBA8)))
		wantError(t, "Close", errors.Join(imported.Close(), d.Close()), nil)
	}
	use()
	if files := must(os.ReadDir(dir)); len(files) > 0 {
		t.Fatalf("it wrote %v", files)
	}
	// Reading a cache would mark it as used.
	useCache(t, dir)
	path, old := must(filepath.Glob(filepath.Join(dir, "*")))[0], time.Now().AddDate(-1, 0, 0).Truncate(time.Hour)
	must(0, os.Chtimes(path, old, old))
	use()
	if !must(os.Stat(path)).ModTime().Equal(old) {
		t.Error("it touched the cache")
	}
}

// useCache opens a device on a cache folder, and builds one pipeline.
func useCache(t *testing.T, dir string) {
	t.Helper()
	d := open(t, device.Options{CacheDir: dir})
	must(d.pipeline(affine(t, device.RGBA8)))
	wantError(t, "Close", d.Close(), nil)
}

func TestACacheThatTheDriverRefusesIsReplaced(t *testing.T) {
	dir := t.TempDir()
	useCache(t, dir)
	path := must(filepath.Glob(filepath.Join(dir, "*")))[0]
	before := must(os.Stat(path))
	failFirst(t, "vkCreatePipelineCache", 1, vk.ErrorInitializationFailed)
	useCache(t, dir)
	if os.SameFile(before, must(os.Stat(path))) {
		t.Error("the refused file is still there")
	}
}

func TestCachesThatAreLongUnusedAreRemoved(t *testing.T) {
	dir := t.TempDir()
	useCache(t, dir)
	own := must(os.ReadDir(dir))[0].Name()
	other := "pipelines-1002-73bf-" + strings.Repeat("a", 31)
	files := []struct {
		name string
		days int
		kept bool
	}{
		{own, 90, true}, {other + "0", 29, true}, {other + "1", 31, false}, {own + ".HALFWRITTEN234", 31, false},
		{"pipelines-of-the-host", 90, true},
	}
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if f.name != own {
			must(0, os.WriteFile(path, nil, 0o600))
		}
		must(0, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -f.days)))
	}
	useCache(t, dir)
	for _, f := range files {
		if _, err := os.Stat(filepath.Join(dir, f.name)); (err == nil) != f.kept {
			t.Errorf("%s, last used %d days ago: kept should be %v", f.name, f.days, f.kept)
		}
	}
}
