// Package stored keeps the settings that "vkfx tune" found, a file for each device.
package stored

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/spirv"
)

// Path is in the user's cache folder. It holds the driver's name without its version, so
// that an update leaves a stale file to warn of.
func Path(info device.Info) (string, error) {
	base, err := os.UserCacheDir()
	driver, _, _ := strings.Cut(info.Driver, " ")
	sum := sha256.Sum256([]byte(info.Name + "\n" + driver))
	return filepath.Join(base, "vkfx", fmt.Sprintf("tuning-%x.json", sum[:6])), err
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}

// Write writes the knobs' values as settings for a device.
func Write(file *outfile.File, info device.Info, knobs map[string]int) error {
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(compute.Settings{
		Device: info.Name, Driver: info.Driver, Version: version(), Kernels: spirv.BuiltinVersion(), Knobs: knobs,
	})
	if err != nil {
		return err
	}
	return file.Commit()
}

// Apply returns the options with the device's settings, unless they name a tuning.
func Apply(o compute.Options, info device.Info, warn func(message string)) compute.Options {
	path, err := Path(info)
	if err != nil || o.Tuning != compute.Auto {
		return o
	}
	settings, err := compute.ReadSettings(path, info)
	if err == nil && settings.Version != version() {
		err = fmt.Errorf("%s: %w: they are for vkfx %s", path, compute.ErrStaleSettings, settings.Version)
	}
	if err == nil {
		o.Settings = settings
	} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		warn(fmt.Sprintf("warning: %v; going on without them: run vkfx tune again, or delete the file", err))
	}
	return o
}
