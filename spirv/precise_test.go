package spirv

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/spv"
)

// MoltenVK turns each operation that is marked precise into a call of a function that is not optimized.
func TestNoKernelThatRunsForEachPixelIsPrecise(t *testing.T) {
	const noContraction = 42
	paths, _ := fs.Glob(compiled, "compiled/*.spv")
	nested, _ := fs.Glob(compiled, "compiled/*/*.spv")
	var precise []string
	for _, path := range append(paths, nested...) {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "compiled/"), ".spv")
		for in := range spv.Instructions(Builtin(name).inner().Words) {
			if in.Op() == spv.OpDecorate && in[2] == noContraction {
				precise = append(precise, name)
				break
			}
		}
	}
	// That one runs as a single group.
	if len(precise) != 1 || precise[0] != "autoexposure/adapt" {
		t.Errorf("these modules use precise: %v", precise)
	}
}
