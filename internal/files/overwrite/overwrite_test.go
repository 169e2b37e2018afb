package overwrite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/vkfx/vkfx/internal/files/media"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inTree moves the test into a folder of files and links, and returns its path.
func inTree(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	t.Chdir(root)
	check(t, os.MkdirAll("in/deep", 0o777))
	for _, name := range []string{"a", "in/a", "in/f3.png", "in/F4.PNG", "in/f0.png", "in/f05.png"} {
		check(t, os.WriteFile(name, nil, 0o666))
	}
	check(t, os.Link("in/a", "hard"))
	for name, target := range map[string]string{
		"soft": "in/a", "down": "in/deep", "dangling": "new/b", "twice": "dangling", "absolute": filepath.Join(root, "new/b"),
		"later": "new", "roundabout": "new/../in/a", "in/deep/up": "../b", "loop": "loop/loop", "frame": "in/f9.png",
	} {
		check(t, os.Symlink(target, name))
	}
	return root
}

func TestSpellings(t *testing.T) {
	root := inTree(t)
	// The paths of one row name one file, and those of two rows do not.
	rows := [][]string{
		{"a", "./a", "in/../a", "new/../a", "down/../../a", root + "/a"},
		{"in/a", "in//a", "hard", "soft", "down/../a", "roundabout", "new/more/../../soft", "later/../down/../a"},
		{"in", "in/", "in/.", "new/../in", "down/.."},
		{"in/b", "down/up", "down/../b", "new/../down/up"},
		{"new", "new/", "later", "later/.", "new/more/.."},
		{"new/b", "dangling", "twice", "absolute", "later/b", "other/../new/./b", root + "/later/b"},
		{"b"}, {"other/b"}, {"loop"}, {"-"},
	}
	for i, row := range rows {
		for j, other := range rows {
			for _, read := range row {
				for _, written := range other {
					err := Files{Read: []string{read}, Written: []string{written}}.Check()
					if errors.Is(err, ErrRefused) != (i == j) {
						t.Errorf("reading %s and writing %s gives %v", read, written, err)
					}
				}
			}
		}
	}
}

func TestWhatKeepsNothingMayServeBothSides(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	defer r.Close()
	defer w.Close()
	both := []string{os.DevNull, ""}
	if err := (Files{Read: both, Written: both, Stdin: r, Stdout: w}).Check(); err != nil {
		t.Error(err)
	}
}

func TestErrorNamesBothSides(t *testing.T) {
	inTree(t)
	file, err := os.Open("hard")
	check(t, err)
	defer file.Close()
	for want, f := range map[string]Files{
		"a is both an input and the chart": {Read: []string{"a"}, Written: []string{"a"}, Output: "the chart"},

		"soft, which is read as standard input, is both an input and the output":  {Stdin: file, Written: []string{"soft"}},
		"standard output, which is read as in/a, is both an input and the output": {Read: []string{"in/a"}, Stdout: file},
	} {
		if err := f.Check(); err == nil || err.Error() != want+": write to another name" {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEndless(t *testing.T) {
	inTree(t)
	frames, _ := media.ParsePattern("new/../in/f%d.png")
	if got, want := Endless(frames, []string{"frame", "a"}), frames.Paths([]int{3, 4, 9}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManyFiles(t *testing.T) {
	inTree(t)
	var f Files
	for n := range 100_000 {
		f.Read, f.Written = append(f.Read, fmt.Sprintf("in/%d.png", n)), append(f.Written, fmt.Sprintf("new/%d.png", n))
	}
	f.Written = append(f.Written, "down/../99999.png")
	start := time.Now()
	// It takes about a second, and comparing every pair would take hours.
	if err, took := f.Check(), time.Since(start); !errors.Is(err, ErrRefused) || took > time.Minute {
		t.Errorf("got %v after %v", err, took)
	}
}
