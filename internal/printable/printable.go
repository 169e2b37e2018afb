// Package printable makes users' text safe to show. A shader, a preset, a file's name or another program's message
// may hold codes that would recolour or retitle a terminal, forge a line, or reorder what is shown.
package printable

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line returns text with an escape, such as \n or \x1b, for each control code and each byte that is not UTF-8.
func Line(text string) string {
	var line strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		if isControl(r) || !utf8.ValidString(character) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		line.WriteString(character)
		text = text[size:]
	}
	return line.String()
}

// JSON returns a writer for a json.Encoder, which by itself escapes only the codes below the space.
// The values that a decoder reads stay the same.
func JSON(w io.Writer) io.Writer { return jsonWriter{w} }

type jsonWriter struct{ w io.Writer }

func (j jsonWriter) Write(encoded []byte) (int, error) {
	var escaped strings.Builder
	for _, r := range string(encoded) {
		if r > ' ' && isControl(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	if _, err := io.WriteString(j.w, escaped.String()); err != nil {
		return 0, err
	}
	return len(encoded), nil
}
