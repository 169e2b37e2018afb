// Package dynlib loads the system's optional shared libraries without cgo. It never looks in the
// current folder, which may hold anything that came with the user's pictures.
package dynlib

import (
	"path/filepath"

	"github.com/ebitengine/purego"
)

// Names are a library's file names on each system.
type Names struct {
	Unix    string
	MacOS   string
	Windows []string // each toolchain names a DLL in its own way
}

// A Library stays loaded until the program ends.
type Library struct {
	module uintptr

	// Missing is the name of a function that Bind did not find, or empty if it found them all.
	Missing string
}

// Open loads the first file that the system has under those names. It returns nil if none can be loaded.
func Open(names Names) *Library {
	for _, path := range candidates(names) {
		module, err := open(path)
		if err == nil {
			return &Library{module: module}
		}
	}
	return nil
}

// Bind makes the variable that function points to call the C function of that name. If the library
// has none, the variable stays nil and Missing is set.
func (l *Library) Bind(function any, name string) {
	address, err := lookUp(l.module, name)
	if err != nil {
		l.Missing = name
		return
	}
	purego.RegisterFunc(function, address)
}

// inFolders returns the path of each name in each folder. It skips a relative folder, such as an
// empty entry of PATH, since that depends on the current one.
func inFolders(folders []string, names ...string) []string {
	var paths []string
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
