// Package conda gives tests conda-forge's FFmpeg 8 and lavapipe, which scripts/test.sh installs where there is micromamba.
package conda

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// folder is found before any test moves the user's cache. VKFX_PEERS names another, such as one with a later FFmpeg.
var folder = func() string {
	home, _ := os.UserHomeDir() // without one, nothing is found
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "vkfx", "peers")
	return cmp.Or(os.Getenv("VKFX_PEERS"), usual)
}()

// FFmpeg returns the folder of the installation, or skips the test.
func FFmpeg(tb testing.TB) string {
	tb.Helper()
	if _, err := os.Stat(filepath.Join(folder, "bin", "ffmpeg")); err != nil {
		tb.Skip("it needs FFmpeg 8 and Mesa 26, which scripts/test.sh takes from conda-forge if micromamba is installed")
	}
	return folder
}

// Programs returns a folder for PATH that has that installation's ffmpeg and ffprobe, and none of its other programs.
func Programs(tb testing.TB) string {
	tb.Helper()
	programs := tb.TempDir()
	for _, name := range []string{"ffmpeg", "ffprobe"} {
		if err := os.Symlink(filepath.Join(FFmpeg(tb), "bin", name), filepath.Join(programs, name)); err != nil {
			tb.Fatal(err)
		}
	}
	return programs
}

// Env is what a program's environment needs to load that installation's libraries, driver and layers.
func Env(tb testing.TB) []string {
	tb.Helper()
	drivers, _ := filepath.Glob(filepath.Join(FFmpeg(tb), "share/vulkan/icd.d/lvp_icd.*.json"))
	if drivers == nil {
		tb.Fatalf("%s has no lavapipe", folder)
	}
	return []string{
		"VK_DRIVER_FILES=" + drivers[0], "VK_LAYER_PATH=" + filepath.Join(folder, "share/vulkan/explicit_layer.d"),
		"LD_LIBRARY_PATH=" + filepath.Join(folder, "lib"), "VKFX_PEERS=" + folder,
	}
}

const inside = "VKFX_TEST_IN_CONDA"

// Rerun runs a top-level test again in a process that has [Env], since the library path is fixed at start-up.
// Every Vulkan instance there is validated, even FFmpeg's, and a message fails the test.
// It reports whether it has, and so returns false in that process.
func Rerun(t *testing.T) bool {
	t.Helper()
	if os.Getenv(inside) != "" {
		return false
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env = append(append(cmd.Environ(), inside+"=1",
		"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LAYER_VALIDATE_SYNC=1"), Env(t)...)
	if said, err := cmd.CombinedOutput(); err != nil || bytes.Contains(said, []byte("Validation")) {
		t.Errorf("%v: %s", err, said)
	}
	return true
}
