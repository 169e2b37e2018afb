// Package samples gives tests the optional folder of real files. The files have
// licences of their own, so they sit beside the repository instead of in it.
package samples

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// folder is relative to the repository's root.
const folder = "../shared/data"

// Path returns the absolute path of a file or folder among the real files. It
// skips the test if they are not installed. Where they are, a name that isn't
// among them is left for the test to fail on.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	if errRoot != nil {
		tb.Fatal(errRoot)
	}
	dir := filepath.Join(root, folder)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		tb.Skipf("the optional real files are not in %s", dir)
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// Found at start-up, before a test can change the working directory.
var root, errRoot = moduleRoot()

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above the working directory")
}
