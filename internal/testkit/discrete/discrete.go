// Package discrete has lavapipe play a discrete GPU, for the code that only one would
// run. driver/discrete.c says in what ways.
package discrete

import (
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
}

// Use makes it the only device that the test can open.
func (g GPU) Use(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS != "linux" {
		tb.Skip("the driver wraps Linux's lavapipe")
	}
	_, source, _, _ := runtime.Caller(0)
	manifest, err := exec.CommandContext(tb.Context(), filepath.Join(filepath.Dir(source), "driver", "build.sh"), tb.TempDir()).CombinedOutput()
	if err != nil {
		tb.Fatalf("building the driver: %v\n%s", err, manifest)
	}
	settings := map[string]string{
		"VK_DRIVER_FILES": strings.TrimSpace(string(manifest)), "VKFX_DEVICE": "",
		"DISCRETE_TRANSFER_QUEUES": strconv.Itoa(g.TransferQueues), "DISCRETE_HEAP_MIB": "", "DISCRETE_NO_CACHED": "",
	}
	if g.HeapMiB > 0 {
		settings["DISCRETE_HEAP_MIB"] = strconv.Itoa(g.HeapMiB)
	}
	if g.NoCached {
		settings["DISCRETE_NO_CACHED"] = "1"
	}
	for name, value := range settings {
		tb.Setenv(name, value)
	}
}
