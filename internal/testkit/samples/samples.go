// Package samples gives tests the optional folder of real files. The files have
// licences of their own, so they sit beside the repository instead of in it.
package samples

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the absolute path of a file or folder among the real files. It
// skips the test if they are not installed. Where they are, a name that isn't
// among them is left for the test to fail on.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(source), "../../../../shared/data")
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		tb.Skipf("the optional real files are not in %s", dir)
	}
	return filepath.Join(dir, filepath.Join(elem...))
}
