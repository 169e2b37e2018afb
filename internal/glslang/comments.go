package glslang

import (
	"regexp"
	"strings"
)

var comment = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?(?:\*/|$)`)

// WithoutComments returns GLSL with a space in the place of each comment, line for line.
func WithoutComments(text string) string {
	return comment.ReplaceAllStringFunc(text, func(found string) string {
		return " " + strings.Repeat("\n", strings.Count(found, "\n"))
	})
}
