package dynlib

import (
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestTheCurrentFolderIsNeverSearched(t *testing.T) {
	installed := t.TempDir()
	got := inFolders([]string{"", ".", "bin", installed}, "a.dll", "b.dll")
	want := []string{filepath.Join(installed, "a.dll"), filepath.Join(installed, "b.dll")}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnAbsentLibrary(t *testing.T) {
	if Open(Names{Unix: "libabsent.so.0", MacOS: "libabsent.0.dylib", Windows: []string{"absent.dll"}}) != nil {
		t.Error("it is loaded")
	}
}

func TestBindNamesWhatIsMissing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the C library has another name here")
	}
	libc := Open(Names{Unix: "libc.so.6"})
	var abs, absent func(int32) int32
	libc.Bind(&absent, "absent")
	libc.Bind(&abs, "abs")
	if abs(-3) != 3 || absent != nil || libc.Missing != "absent" {
		t.Errorf("abs(-3) is %d, and %q is missing", abs(-3), libc.Missing)
	}
}
