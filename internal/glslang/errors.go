package glslang

import (
	"cmp"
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
	Source, Line int // as #line numbers them; Line is 0 for a mistake that has no line
	Message      string
	Log          string // all that the compiler printed
}

func (e *Error) Error() string { return e.Message }

// Until a #line gives it a number, the source is called stdin.
var errorLine = regexp.MustCompile(`(?m)^ERROR: (?:(\d+|stdin):(\d+): )?(?:'' : +)?(.*?)\s*$`)

// explain returns the reason why a run of the compiler on text failed.
func explain(err error, log, text string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return ErrMissing
	}
	found := errorLine.FindStringSubmatch(log)
	if found == nil {
		return fmt.Errorf("%w: %w", errFailed, err)
	}
	source, _ := strconv.Atoi(found[1]) // stdin, or no line, counts as 0
	line, _ := strconv.Atoi(found[2])
	mistake := &Error{Source: source, Line: line, Message: found[3], Log: log}
	if mistake.Message == strayCharacter {
		// The character may have come from a macro on another line.
		code := WithoutComments(text)
		mistake.Message = cmp.Or(nameStray(lineAt(code, source, line)), nameStray(code), mistake.Message)
	}
	return mistake
}

// strayCharacter is all that the compiler says of any character outside ASCII.
const strayCharacter = "'\x80' : unexpected token"

// nameStray returns the message for the first such character, if there is one.
func nameStray(code string) string {
	at := strings.IndexFunc(code, func(r rune) bool { return r >= utf8.RuneSelf })
	if at < 0 {
		return ""
	}
	character, size := utf8.DecodeRuneInString(code[at:])
	if size == 1 {
		return fmt.Sprintf("the byte 0x%02X cannot be used outside a comment", code[at])
	}
	return fmt.Sprintf("the character %#U cannot be used outside a comment", character)
}

// lineAt returns the text that the compiler numbers so. Several lines may have been given one number.
func lineAt(code string, wantedSource, wantedLine int) string {
	var found strings.Builder
	source, number := 0, 1
	for line := range strings.Lines(code) {
		if count, _ := fmt.Sscanf(line, "#line %d %d", &number, &source); count > 0 {
			continue
		}
		if source == wantedSource && number == wantedLine {
			found.WriteString(line)
		}
		number++
	}
	return found.String()
}
