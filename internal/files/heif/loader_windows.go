package heif

import "syscall"

func libraryNames() []string { return []string{"libheif.dll", "heif.dll"} }

func openLibrary(name string) (uintptr, error) {
	module, err := syscall.LoadLibrary(name)
	return uintptr(module), err
}

func findSymbol(module uintptr, name string) (uintptr, error) {
	return syscall.GetProcAddress(syscall.Handle(module), name)
}
