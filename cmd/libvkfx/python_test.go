//go:build cgo && linux

package main

import (
	"os"
	"path/filepath"
	"testing"
)

// python packs the library as a wheel, installs that, and runs the package's tests and its example on it.
func (w buildDir) python(t *testing.T) {
	// Reading the sources here also tells go test's cache about them.
	if err := os.CopyFS(filepath.Join(string(w), "python"), os.DirFS("../../python")); err != nil {
		t.Fatal(err)
	}
	w.must(t, nil, `wheel=$(go -C "$ROOT" run ./scripts/wheel "$PWD/libvkfx.so" v1.2.3-4-gabcdef0 "$PWD")
		/usr/bin/python3 -m pip install -q --no-index --no-deps --target site "$wheel"
		test -e site/vkfx/py.typed
		env -u VKFX_LIBRARY PYTHONPATH="$PWD/site" /usr/bin/python3 -W error -m unittest discover -s python/tests`)

	// In a clone, the example finds the package beside it.
	got := w.must(t, nil, `VKFX_LIBRARY=./libvkfx.so /usr/bin/python3 -B "$ROOT/examples/python/fog.py"`)
	if want := "[0.0, 10.0, 10.0, 10.0, 0.0]\n[0.0, 5.0, 5.0, 5.0, 0.0]\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
