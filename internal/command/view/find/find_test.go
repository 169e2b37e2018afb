package find

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/vkfx/vkfx/internal/command/view/edit"
)

const table = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSearch(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"luts/it's, warm.CUBE", "a/b/deep.cube", ".cache/hidden.cube"} {
		write(t, path, table)
	}
	write(t, "mine.toml", "[[pass]]\neffects = 'edge'")
	write(t, "Cargo.toml", "[package]")
	write(t, "wobble.comp", "")
	x := In([]string{".", "luts", "absent"})
	for query, want := range map[string]string{
		"HUE": "-e 'hue'", "bloom": "-e 'bloom'", "mirrors picture": "-e 'flip'", "drea": "-p 'dream'", "mine": "-p 'mine.toml'",
		"warm.c": "warm.CUBE", "a/b/de": "a/b/deep.cube", "a/b/deep.cube": "a/b/deep.cube", "gaussian=4,edge": "sigma=4,edge",
		"deep.c": "", "hidden": "", "cargo": "",
	} {
		found := x.Search(query)
		if want == "" || len(found) == 0 {
			if want != "" || len(found) > 0 {
				t.Errorf("%s finds %v, want %q", query, found, want)
			}
			continue
		}
		s, err := found[0].AddTo(edit.Stack{})
		if got, _ := s.Flags(""); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s adds %s, %v, want %s", query, got, err, want)
		}
	}
	if found := x.Search("wobble"); len(found) != 1 || found[0].Kind != Shader {
		t.Errorf("got %v, want one shader", found)
	}
	if found := x.Search("warm.c"); len(found) != 1 {
		t.Errorf("a folder that is reached twice gives %v", found)
	}
}

func TestAPresetInUTF16IsListed(t *testing.T) {
	t.Chdir(t.TempDir())
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("[[pass]]\r\neffects = 'edge'\r\n")
	if err != nil {
		t.Fatal(err)
	}
	write(t, "notepad.toml", text)
	found := In([]string{"."}).Search("notepad")
	if len(found) != 1 {
		t.Fatalf("got %v, want one preset", found)
	}
	if s, err := found[0].AddTo(edit.Stack{}); err != nil || s.Items[0].Name() != "edge" {
		t.Errorf("it adds %v, %v, want edge", s.Items, err)
	}
}

func TestAHugeFolderIsNotReadInFull(t *testing.T) {
	folder := t.TempDir()
	for i := range mostNames + 1 {
		write(t, filepath.Join(folder, fmt.Sprint(i, ".cube")), "")
	}
	if names, files := len(firstNames(folder)), len(filesIn([]string{folder})); names != mostNames || files != mostFiles {
		t.Errorf("%d names and %d files were read", names, files)
	}
}
