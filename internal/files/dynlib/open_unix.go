//go:build !windows

package dynlib

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// macOSFolders are those of Homebrew and MacPorts, which dyld does not search by itself.
var macOSFolders = []string{"/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"}

func candidates(names Names) []string {
	if runtime.GOOS == "darwin" {
		// dyld looks for a bare name in the current folder. It follows DYLD_LIBRARY_PATH for a full path too.
		return inFolders(macOSFolders, names.MacOS)
	}
	return []string{names.Unix}
}

func open(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookUp(module uintptr, name string) (uintptr, error) { return purego.Dlsym(module, name) }
