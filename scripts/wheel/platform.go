package main

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var errProcessor = errors.New("it is for neither x86-64 nor arm64")

// platformTag reads from a library which systems can load it.
func platformTag(library string) (string, error) {
	file, err := os.Open(library)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	switch filepath.Ext(library) {
	case ".dll":
		return windowsTag(file)
	case ".dylib":
		return macTag(file)
	}
	return linuxTag(file)
}

func windowsTag(file *os.File) (string, error) {
	library, err := pe.NewFile(file)
	if err != nil {
		return "", err
	}
	switch library.Machine {
	case pe.IMAGE_FILE_MACHINE_AMD64:
		return "win_amd64", nil
	case pe.IMAGE_FILE_MACHINE_ARM64:
		return "win_arm64", nil
	}
	return "", errProcessor
}

func macTag(file *os.File) (string, error) {
	library, err := macho.NewFile(file)
	if err != nil {
		return "", err
	}
	processor, known := map[macho.Cpu]string{macho.CpuAmd64: "x86_64", macho.CpuArm64: "arm64"}[library.Cpu]
	if !known {
		return "", errProcessor
	}
	const buildVersion = 0x32 // LC_BUILD_VERSION, whose fourth word is the oldest macOS
	const oldestForGo = 12
	for _, load := range library.Loads {
		raw := load.Raw()
		if library.ByteOrder.Uint32(raw) == buildVersion && len(raw) >= 16 {
			// Tags name only major versions, so 14.2 must claim 15.
			major := (library.ByteOrder.Uint32(raw[12:]) + 0xffff) >> 16
			return fmt.Sprintf("macosx_%d_0_%s", max(major, oldestForGo), processor), nil
		}
	}
	return "", errors.New("it does not say which macOS it needs")
}

func linuxTag(file *os.File) (string, error) {
	library, err := elf.NewFile(file)
	if err != nil {
		return "", err
	}
	processor, known := map[elf.Machine]string{elf.EM_X86_64: "x86_64", elf.EM_AARCH64: "aarch64"}[library.Machine]
	if !known {
		return "", errProcessor
	}
	libraries, err := library.ImportedLibraries()
	if err != nil {
		return "", err
	}
	needs, _ := library.DynamicVersionNeeds() // musl has no versions
	var versions []string
	for _, need := range needs {
		for _, version := range need.Needs {
			versions = append(versions, version.Dep)
		}
	}
	return linuxFamily(libraries, versions) + "_" + processor, nil
}

// linuxFamily returns the oldest manylinux that has these libraries and versions of symbols.
// Where glibc is not all that they need, it returns "linux", which promises nothing.
func linuxFamily(libraries, versions []string) string {
	glibc := []string{"libc.so.6", "libdl.so.2", "libpthread.so.0", "libm.so.6", "libresolv.so.2"}
	isOther := func(name string) bool { return !slices.Contains(glibc, name) && !strings.HasPrefix(name, "ld-linux") }
	if len(versions) == 0 || slices.ContainsFunc(libraries, isOther) {
		return "linux"
	}
	newest := 17 // the oldest that installers know on both processors
	for _, version := range versions {
		var minor int
		if _, err := fmt.Sscanf(version, "GLIBC_2.%d", &minor); err != nil {
			return "linux"
		}
		newest = max(newest, minor)
	}
	return fmt.Sprint("manylinux_2_", newest)
}
