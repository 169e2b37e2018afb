package spirv_test

import (
	"io/fs"
	"os"
	"regexp"
	"testing"
)

// A driver may drop these, so built-in shaders look at the bits.
func TestNoShaderAsksWhetherAFloatIsFinite(t *testing.T) {
	asks, sources := regexp.MustCompile(`\bis(nan|inf)\b`), os.DirFS("glsl")
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(sources, path)
		if asks.Match(text) {
			t.Errorf("%s calls %s", path, asks.Find(text))
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
