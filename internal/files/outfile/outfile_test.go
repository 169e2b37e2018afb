package outfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Create(path)
	check(t, err)
	t.Cleanup(f.Discard)
	_, err = io.WriteString(f, text)
	check(t, err)
	return f
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	check(t, err)
	if string(got) != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	if len(entries) != want {
		t.Errorf("the folder holds %v, want %d entries", entries, want)
	}
}

func TestAppearsOnCommit(t *testing.T) {
	names := []string{"out.png", "é ü.png", strings.Repeat("n", 251) + ".png", "a." + strings.Repeat("e", 253)}
	for _, name := range names {
		dir := t.TempDir()
		t.Chdir(dir)
		f := start(t, name, "new")
		if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("before Commit, Stat gave %v", err)
		}
		check(t, f.Commit())
		f.Discard()
		wantText(t, name, "new")
		wantEntries(t, dir, 1)
	}
}

func TestDiscardKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.png")
	check(t, os.WriteFile(path, []byte("old"), 0o666))
	f := start(t, path, "new")
	f.Discard()
	if err := f.Commit(); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Commit after Discard gave %v", err)
	}
	wantText(t, path, "old")
	wantEntries(t, filepath.Dir(path), 1)
}

func TestChildWritesTempName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.mp4")
	f := start(t, path, "")
	if name := filepath.Base(f.TempName()); name[0] != '.' || filepath.Ext(name) != ".mp4" {
		t.Errorf("%s is not a hidden .mp4", name)
	}
	check(t, os.WriteFile(f.TempName(), []byte("child"), 0o666))
	check(t, f.Commit())
	wantText(t, path, "child")
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	dir := t.TempDir()
	wantNamed := func(path string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".vkfx-") {
			t.Errorf("got %v, want an error naming only %q", err, path)
		}
	}
	for _, path := range []string{"", dir, filepath.Join(dir, "absent", "out.png")} {
		_, err := Create(path)
		wantNamed(path, err)
	}

	path := filepath.Join(dir, "out.png")
	f := start(t, path, "new")
	check(t, os.Mkdir(path, 0o777))
	wantNamed(path, f.Commit())
	wantEntries(t, dir, 1)
	_, err := f.Write([]byte("late"))
	wantNamed(path, err)
}
