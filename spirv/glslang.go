package spirv

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// ErrNoCompiler says that a GLSL shader cannot be compiled here.
var ErrNoCompiler = errors.New("GLSL needs the glslangValidator program: install it (Debian, Ubuntu: glslang-tools; else the Vulkan SDK), or give a .spv file")

var errNoEffect = errors.New("define vec4 mapPixel(vec4 color, ivec2 p) or vec4 effect(ivec2 p)")

var (
	compilerError = regexp.MustCompile(`(?m)^ERROR: (?:(\d+):(\d+): )?(?:'' : +)?(.*?)\s*$`)
	noEffect      = regexp.MustCompile(`No function definition \(body\) found:\s*(?:effect\(vi2|mapPixel\(vf4;vi2);`)
)

// runCompiler gets the text on standard input, so no name of the user's is an argument.
func (s *Source) runCompiler(text string, flags ...string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "vkfx-shader")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	output := filepath.Join(folder, "shader.spv")
	cmd := exec.Command("glslangValidator", append(flags, "--target-env", "vulkan1.1", "--stdin", "-S", "comp", "-o", output)...)
	cmd.Stdin = strings.NewReader(text)
	log, err := cmd.CombinedOutput()
	if err == nil {
		return os.ReadFile(output)
	}
	place := s.Files[0]
	found := compilerError.FindStringSubmatch(string(log))
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s: %w", place, ErrNoCompiler)
	case found == nil:
		return nil, fmt.Errorf("%s: glslangValidator: %w", place, err)
	case found[1] == "" && noEffect.Match(log):
		return nil, fmt.Errorf("%s: %w", place, errNoEffect)
	}
	if index, err := strconv.Atoi(found[1]); err == nil && index < len(s.Files) {
		place = s.Files[index] + ":" + found[2]
	} else if index == shippedIndex {
		place += ", in vkfx.glsl:" + found[2]
	}
	return nil, fmt.Errorf("%s: %s", place, found[3])
}

// cachePath is empty if the user has no cache folder. The file holds the digest of
// the code and then the code, so that a damaged one is passed over.
func cachePath(text string) string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "vkfx", "shaders", fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
}

func readCache(text string) []byte {
	file, err := os.ReadFile(cachePath(text))
	if err != nil || len(file) <= sha256.Size || sha256.Sum256(file[sha256.Size:]) != [sha256.Size]byte(file) {
		return nil
	}
	return file[sha256.Size:]
}

// writeCache may fail, at the cost of compiling again.
func writeCache(text string, code []byte) {
	if path, sum := cachePath(text), sha256.Sum256(code); path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, append(sum[:], code...), 0o600)
	}
}

// validate keeps a damaged module from the driver, which might crash on it.
func validate(code []byte) error {
	cmd := exec.Command("spirv-val", "--target-env", "vulkan1.1", "-")
	cmd.Stdin = bytes.NewReader(code)
	log, err := cmd.CombinedOutput()
	if err == nil || errors.Is(err, exec.ErrNotFound) {
		return nil
	}
	line, _, _ := strings.Cut(string(log), "\n")
	return fmt.Errorf("spirv-val refuses it: %s", strings.TrimPrefix(line, "error: "))
}
