package shaderformat

import (
	"regexp"
	"strings"

	"github.com/vkfx/vkfx/internal/glslang"
)

// Identifiers are the names that some GLSL mentions.
type Identifiers map[string]bool

// IdentifiersOf leaves out comments.
func IdentifiersOf(text string) Identifiers {
	words := Identifiers{}
	parts := func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	for word := range strings.FieldsFuncSeq(glslang.WithoutComments(text), parts) {
		words[word] = true
	}
	return words
}

// Any reports whether one of the names is among the identifiers.
func (w Identifiers) Any(names ...string) bool {
	for _, name := range names {
		if w[name] {
			return true
		}
	}
	return false
}

var (
	includeLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include\b`)
	condition   = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:if|elif).*GL_.*`)
	optional    = regexp.MustCompile(`\bGL_(?:EXT_shader_(?:explicit_arithmetic_types|\d+bit_storage)|AMD_gpu_shader_|` +
		`KHR_shader_subgroup_(?:vote|arithmetic|ballot|shuffle|clustered|quad))`)
)

// Sanitize returns a user's GLSL for [Compile], line for line. The compiler defines the macro of
// every extension that it knows, so tests for those that need an optional feature are made false.
func Sanitize(text string) string {
	text = includeLine.ReplaceAllLiteralString(text, "#error this kind of shader cannot #include")
	return condition.ReplaceAllStringFunc(text, func(line string) string {
		return optional.ReplaceAllString(line, "vkfxno$0")
	})
}
