package spirv

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/vkfx/vkfx/internal/glslang"
)

// ErrNoCompiler says that a GLSL shader cannot be compiled here.
var ErrNoCompiler = glslang.ErrMissing

var errNoEffect = errors.New("define vec4 mapPixel(vec4 color, ivec2 p) or vec4 effect(ivec2 p)")

var noEffect = regexp.MustCompile(`No function definition \(body\) found:\s*(?:effect\(vi2|mapPixel\(vf4;vi2);`)

// runCompiler compiles the expanded text. Its error names the user's own file and line.
func (s *Source) runCompiler(text string, flags ...string) ([]byte, error) {
	code, err := glslang.Compile(text, flags...)
	if err == nil {
		return code, nil
	}
	place := s.Files[0]
	mistake, isMistake := errors.AsType[*glslang.Error](err)
	switch {
	case !isMistake:
	case mistake.Line == 0:
		if noEffect.MatchString(mistake.Log) {
			err = errNoEffect
		}
	case mistake.Source < len(s.Files):
		place = fmt.Sprintf("%s:%d", s.Files[mistake.Source], mistake.Line)
	case mistake.Source == shippedIndex:
		place += fmt.Sprintf(", in vkfx.glsl:%d", mistake.Line)
	}
	return nil, fmt.Errorf("%s: %w", place, err)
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
