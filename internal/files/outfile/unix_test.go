//go:build unix

package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	check(t, err)
	if info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	check(t, start(t, "out", "").Commit())
	wantMode(t, "out", 0o640)
	for _, mode := range []fs.FileMode{0o600, 0o666} {
		check(t, os.Chmod("out", mode))
		check(t, start(t, "out", "").Commit())
		wantMode(t, "out", mode)
	}
}

func TestWriteProtectedFileIsRefused(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	if os.Geteuid() == 0 { // root may write any file
		const nobody = 65534
		check(t, errors.Join(os.Chown(folder, nobody, -1), os.Chown(filepath.Dir(folder), nobody, -1)))
		check(t, syscall.Seteuid(nobody))
		defer func() { check(t, syscall.Seteuid(0)) }()
	}
	// This shows that it is not the folder that refuses.
	check(t, start(t, "out", "kept").Commit())
	check(t, os.Chmod("out", 0o444))
	if _, err := Create("out"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want a permission error", err)
	}
}

func TestSymlinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("a/b", 0o777))
	check(t, os.Symlink("a/b", "short"))
	check(t, os.Symlink("../real", "a/b/link"))
	for _, text := range []string{"through a dangling link", "through a live one"} {
		check(t, start(t, "short/link", text).Commit())
		wantText(t, "a/real", text)
	}

	check(t, os.Symlink("loop", "loop"))
	if _, err := Create("loop"); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a link to itself gave %v", err)
	}
}

func TestFIFOIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	check(t, err)
	defer reader.Close()

	f := start(t, "pipe", "frames")
	check(t, f.Commit())
	got, err := io.ReadAll(reader)
	check(t, err)
	if string(got) != "frames" || f.TempName() != "pipe" {
		t.Errorf("read %q from %s", got, f.TempName())
	}
	wantMode(t, "pipe", fs.ModeNamedPipe|0o600)
}

func TestRedirectedDescriptorIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	redirect, err := os.Create("log")
	check(t, err)
	defer redirect.Close()
	check(t, os.Symlink(fmt.Sprintf("/dev/fd/%d", redirect.Fd()), "stdout"))

	check(t, start(t, "stdout", "one ").Commit())
	check(t, start(t, "stdout", "two").Commit())
	wantText(t, "log", "one two")
}
