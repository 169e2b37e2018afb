// Package glsltest compiles the shaders that tests declare.
package glsltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Compile returns the SPIR-V of a compute shader, given without its #version
// line. Flags go to glslangValidator, after those that choose Vulkan 1.1.
func Compile(tb testing.TB, source string, flags ...string) []byte {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "shader.spv")
	args := append([]string{"--target-env", "vulkan1.1", "--stdin", "-S", "comp", "-o", path}, flags...)
	cmd := exec.Command("glslangValidator", args...)
	cmd.Stdin = strings.NewReader("#version 450\n" + source)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("glslangValidator: %v\n%s", err, out)
	}
	code, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return code
}
