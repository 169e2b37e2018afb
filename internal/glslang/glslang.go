// Package glslang runs glslangValidator, and keeps its results in the user's cache folder.
package glslang

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// cachePath is empty if the user has no cache folder. The file holds the digest of a result and then the result,
// so that one which was cut off or damaged is ignored.
func cachePath(text string) string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "vkfx", "shaders", fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
}

// ReadCache returns what was stored for a shader's text, or nil.
func ReadCache(text string) []byte {
	file, err := os.ReadFile(cachePath(text))
	if err != nil || len(file) <= sha256.Size || sha256.Sum256(file[sha256.Size:]) != [sha256.Size]byte(file) {
		return nil
	}
	return file[sha256.Size:]
}

// WriteCache stores a result for a shader's text. It may fail, at the cost of compiling again.
func WriteCache(text string, result []byte) {
	path := cachePath(text)
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	sum := sha256.Sum256(result)
	_ = os.WriteFile(path, append(sum[:], result...), 0o600)
}

var comment = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?(?:\*/|$)`)

// WithoutComments returns GLSL with a space in the place of each comment, line for line.
func WithoutComments(text string) string {
	return comment.ReplaceAllStringFunc(text, func(found string) string {
		return " " + strings.Repeat("\n", strings.Count(found, "\n"))
	})
}
