//go:build !cgo

// Command vkfx-view shows a chain of effects live in a window.
package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "vkfx-view: its window needs a C compiler: install one, and build again with CGO_ENABLED=1")
	os.Exit(1)
}
