package glslang

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ErrMissing says that the compiler is not installed.
var ErrMissing = errors.New("GLSL needs the glslangValidator program: " +
	"install it (Debian, Ubuntu: glslang-tools; else the Vulkan SDK), or give a .spv file")

var errFailed = errors.New("glslangValidator failed")

// IsTransient reports whether an error is about the machine and not the shader, so that another try may succeed.
func IsTransient(err error) bool { return errors.Is(err, ErrMissing) || errors.Is(err, errFailed) }

// An Error is the first mistake that the compiler found in a shader.
type Error struct {
	Source, Line int // as #line numbers them; Line is 0 for a mistake that has no place
	Message      string
	Log          string // all that the compiler printed
}

func (e *Error) Error() string { return e.Message }

var errorLine = regexp.MustCompile(`(?m)^ERROR: (?:(\d+):(\d+): )?(?:'' : +)?(.*?)\s*$`)

// explain returns the reason why a run of the compiler on text failed.
func explain(err error, log, text string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return ErrMissing
	}
	found := errorLine.FindStringSubmatch(log)
	if found == nil {
		return fmt.Errorf("%w: %w", errFailed, err)
	}
	source, _ := strconv.Atoi(found[1]) // it is empty if there is no place
	line, _ := strconv.Atoi(found[2])
	return &Error{Source: source, Line: line, Message: nameCharacter(found[3], text), Log: log}
}

// nameCharacter mends a message about a stray character, of which the compiler quotes only the first byte.
func nameCharacter(message, text string) string {
	token, isStray := strings.CutSuffix(message, "' : unexpected token")
	if !isStray || len(token) != 2 {
		return message
	}
	code := WithoutComments(text)
	for at, character := range code {
		if code[at] != token[1] {
			continue
		}
		if character == utf8.RuneError {
			return fmt.Sprintf("the byte 0x%02X cannot be used outside a comment", code[at])
		}
		return fmt.Sprintf("the character %#U cannot be used outside a comment", character)
	}
	return message
}

var comment = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?(?:\*/|$)`)

// WithoutComments returns GLSL with a space in the place of each comment.
func WithoutComments(text string) string { return comment.ReplaceAllLiteralString(text, " ") }
