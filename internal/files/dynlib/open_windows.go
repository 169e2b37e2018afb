package dynlib

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// candidates are full paths, because Windows looks for a bare name in the current folder too.
func candidates(names Names) []string {
	var folders []string
	if program, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(program))
	}
	if system, err := windows.GetSystemDirectory(); err == nil {
		folders = append(folders, system)
	}
	folders = append(folders, filepath.SplitList(os.Getenv("PATH"))...)
	return inFolders(folders, names.Windows...)
}

// open takes the DLLs that a library needs from its own folder, the program's and the system's.
func open(path string) (uintptr, error) {
	const search = windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS
	module, err := windows.LoadLibraryEx(path, 0, search)
	return uintptr(module), err
}

func lookUp(module uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(module), name)
}
