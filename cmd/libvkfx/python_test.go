//go:build cgo && linux

package main

import "testing"

func (w buildDir) python(t *testing.T) {
	got := w.must(t, nil, `VKFX_LIBRARY=./libvkfx.so /usr/bin/python3 "$ROOT/examples/python/vkfx.py"`)
	if want := "[0.0, 10.0, 10.0, 10.0, 0.0]\n[0.0, 5.0, 5.0, 5.0, 0.0]\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
