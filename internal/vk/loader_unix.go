//go:build !windows

package vk

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func openLoader() (uintptr, error) {
	names := []string{"libvulkan.so.1"}
	if runtime.GOOS == "darwin" {
		// dyld searches neither the SDK's folder nor Homebrew's by itself.
		names = []string{"/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "libvulkan.1.dylib"}
	}
	var err error
	for _, name := range names {
		var library uintptr
		if library, err = purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL); err == nil {
			return purego.Dlsym(library, "vkGetInstanceProcAddr")
		}
	}
	return 0, err
}
