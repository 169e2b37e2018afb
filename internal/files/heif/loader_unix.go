//go:build !windows

package heif

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func libraryNames() []string {
	if runtime.GOOS == "darwin" {
		// dyld searches neither Homebrew's folders nor MacPorts's by itself.
		return []string{"/opt/homebrew/lib/libheif.1.dylib", "/usr/local/lib/libheif.1.dylib", "/opt/local/lib/libheif.1.dylib", "libheif.1.dylib"}
	}
	return []string{"libheif.so.1"}
}

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(module uintptr, name string) (uintptr, error) { return purego.Dlsym(module, name) }
