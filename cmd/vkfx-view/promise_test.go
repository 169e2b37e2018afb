//go:build cgo

package main

import (
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/promise"
)

func TestPromisedFlags(t *testing.T) {
	t.Setenv("VKFX_DEVICE", "")
	promise.Check(t, "../../api/vkfx-view.txt", promise.Flags(newCommand(new(flags))), nil)
}
