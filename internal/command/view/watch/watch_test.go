package watch

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"
)

func write(path string) error { return os.WriteFile(path, []byte("text"), 0o600) }

func TestEveryWayOfSaving(t *testing.T) {
	t.Chdir(t.TempDir())
	w, err := New()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	err = errors.Join(os.Mkdir("far", 0o700), write("far/real"), os.Symlink("far/real", "link"), write("a"),
		w.Set([]string{"a", "link", "later/b"}, false))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, want string
		save       func() error
	}{
		{"in place, beside another file", "a", func() error { return errors.Join(write("other"), write("a")) }},
		{"by renaming", "a", func() error { return errors.Join(write("a.new"), os.Rename("a.new", "a")) }},
		{"after a backup", "a", func() error { return errors.Join(os.Rename("a", "a~"), write("a")) }},
		{"behind a link", "link", func() error { return write("far/real") }},
		{"in a new folder", "later/b", func() error { return errors.Join(os.Mkdir("later", 0o700), write("later/b")) }},
	} {
		if err := c.save(); err != nil {
			t.Fatal(err)
		}
		var got []string
		deadline := time.Now().Add(10 * time.Second)
		for ; !slices.Contains(got, c.want) && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			got = w.Changed(time.Now())
		}
		unwanted := func(path string) bool { return path != c.want && path != "a" }
		if !slices.Contains(got, c.want) || slices.ContainsFunc(got, unwanted) {
			t.Errorf("%s: got %q, want %s", c.name, got, c.want)
		}
	}
}
