// Package glslang runs glslangValidator, and keeps its results in the user's cache folder.
package glslang

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/spv"
)

// Compile returns the SPIR-V of a compute shader. A mistake in the text gives an [*Error].
func Compile(text string, flags ...string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "vkfx-shader")
	if err != nil {
		return nil, fmt.Errorf("%w: it needs a temporary folder: %w", errFailed, err)
	}
	defer func() { _ = os.RemoveAll(folder) }()

	output := filepath.Join(folder, "shader.spv")
	log, err := command(text, slices.Concat(flags, []string{"--target-env", "vulkan1.1", "-o", output})...).CombinedOutput()
	// Whether or not it says so, the compiler may have had no room for its output.
	unwritten := fmt.Errorf("%w to write its result: make room in %s", errFailed, os.TempDir())
	if bytes.Contains(log, []byte(output)) {
		return nil, unwritten
	}
	if err != nil {
		return nil, explain(err, string(log), text)
	}
	code, err := os.ReadFile(output)
	if err != nil || !bytes.HasSuffix(code, spv.Bytes(spv.New(spv.OpFunctionEnd))) {
		return nil, unwritten
	}
	return code, nil
}

// Preprocess returns a compute shader's text with its macros expanded, and without comments. The macro VULKAN is
// not defined. The result is cached.
func Preprocess(text string) (string, error) {
	key := "-E\n" + text
	if expanded := ReadCache(key); expanded != nil {
		return string(expanded), nil
	}
	var log strings.Builder
	cmd := command(text, "-E")
	cmd.Stderr = &log
	expanded, err := cmd.Output()
	if err != nil {
		return "", explain(err, log.String(), text)
	}
	WriteCache(key, expanded)
	return string(expanded), nil
}

// command passes the text on standard input, so that no name of the user's is an argument.
func command(text string, flags ...string) *exec.Cmd {
	cmd := exec.Command("glslangValidator", slices.Concat(flags, []string{"--stdin", "-S", "comp"})...)
	cmd.Stdin = strings.NewReader(text)
	return cmd
}
