package main

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/internal/testkit/promise"
)

func TestPromisedFlags(t *testing.T) {
	t.Setenv("VKFX_DEVICE", "")
	promise.Check(t, "../../api/vkfx.txt", promise.Flags(newRoot(io.Discard)), nil)
}

func TestEveryHelpHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		args := strings.Fields(cmd.CommandPath() + " --help")[1:]
		vkfx(t, nil, args...).prints(t, "Examples:\n")
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(newRoot(io.Discard))
}

func TestVersionAndCompletion(t *testing.T) {
	for args, want := range map[string]string{
		"--version": "vkfx version ", "completion bash": "__start_vkfx", "__complete apply -e hdr": "hdrbloom",
	} {
		if r := vkfx(t, nil, strings.Fields(args)...); r.status != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("%s gives %+v", args, r)
		}
	}
}
