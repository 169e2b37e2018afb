// Package discrete makes lavapipe imitate a discrete GPU, to test the code that only such a
// device runs. driver/discrete.c says in what ways.
package discrete

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// A GPU is what the driver reports.
type GPU struct {
	TransferQueues int
	HeapMiB        int  // after which the device's own memory is full; 0 for no limit
	NoCached       bool // whether cached memory is full
	CarveOutMiB    int  // the size that it reports for its own memory; 0 for lavapipe's
	NoQuads        bool // whether it lacks subgroup quad operations
	OnlyRobust     bool // whether it refuses to open without robust access
	FlatTimestamps bool // whether its timestamps cannot separate dispatches
	Twin           bool // whether there are two of it
}

// Use makes it the only device that the test can open.
func (g GPU) Use(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS != "linux" {
		tb.Skip("the driver wraps Linux's lavapipe")
	}
	manifests := build(tb)
	if g.Twin {
		manifests += string(os.PathListSeparator) + build(tb)
	}
	settings := map[string]string{
		"VK_DRIVER_FILES":          manifests,
		"VKFX_DEVICE":              "",
		"DISCRETE_TRANSFER_QUEUES": strconv.Itoa(g.TransferQueues),
		"DISCRETE_HEAP_MIB":        size(g.HeapMiB),
		"DISCRETE_CARVE_OUT_MIB":   size(g.CarveOutMiB),
		"DISCRETE_NO_CACHED":       flag(g.NoCached),
		"DISCRETE_NO_QUADS":        flag(g.NoQuads),
		"DISCRETE_ONLY_ROBUST":     flag(g.OnlyRobust),
		"DISCRETE_FLAT_TIMESTAMPS": flag(g.FlatTimestamps),
	}
	for name, value := range settings {
		tb.Setenv(name, value)
	}
}

// build returns the manifest of a new copy of the driver.
func build(tb testing.TB) string {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	script := filepath.Join(filepath.Dir(source), "driver", "build.sh")
	manifest, err := exec.CommandContext(tb.Context(), script, tb.TempDir()).CombinedOutput()
	if err != nil {
		tb.Fatalf("building the driver: %v\n%s", err, manifest)
	}
	return strings.TrimSpace(string(manifest))
}

// size is empty for 0, which leaves the driver its default.
func size(mebibytes int) string {
	if mebibytes == 0 {
		return ""
	}
	return strconv.Itoa(mebibytes)
}

func flag(on bool) string {
	if on {
		return "1"
	}
	return ""
}
