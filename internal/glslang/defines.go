package glslang

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Define is a macro that is set from outside a shader's text.
type Define struct{ Name, Value string }

// Defines have different names.
type Defines []Define

// maxDefines bounds the macros of one shader.
const maxDefines = 256

var macroName = regexp.MustCompile(`^[A-Za-z_]\w{0,254}$`)

// ParseDefines reads macros that are written as NAME=VALUE, or as NAME for the value 1.
func ParseDefines(texts []string) (all Defines, err error) {
	if len(texts) > maxDefines {
		return nil, fmt.Errorf("%d macros are past the limit of %d", len(texts), maxDefines)
	}
	for _, text := range texts {
		name, value, hasValue := strings.Cut(text, "=")
		d := Define{strings.TrimSpace(name), strings.TrimSpace(value)}
		if !hasValue {
			d.Value = "1"
		}
		switch {
		case !macroName.MatchString(d.Name):
			return nil, fmt.Errorf("a macro is written as NAME=VALUE, not as %.40q", text)
		case strings.HasPrefix(d.Name, "GL_") || strings.HasPrefix(d.Name, "__") || d.Name == "defined":
			return nil, fmt.Errorf("the name %s is the compiler's own", d.Name)
		case strings.ContainsFunc(value, reachesOtherLines) || strings.Contains(value, "/*"):
			return nil, fmt.Errorf("the value of %s must be one line, with no backslash or /*", d.Name)
		case all.index(d.Name) >= 0:
			return nil, fmt.Errorf("the macro %s is given twice", d.Name)
		}
		all = append(all, d)
	}
	return all, nil
}

func reachesOtherLines(r rune) bool { return r == '\\' || unicode.IsControl(r) && r != '\t' }

func (all Defines) index(name string) int {
	return slices.IndexFunc(all, func(d Define) bool { return d.Name == name })
}

func (d Define) directive() string { return "#define " + d.Name + " " + d.Value }

// Directives returns a line of GLSL for each macro. Follow them with a #line.
func (all Defines) Directives() string {
	var text strings.Builder
	for _, d := range all {
		text.WriteString(d.directive() + "\n")
	}
	return text.String()
}

var defineLine = regexp.MustCompile(`^[ \t]*#[ \t]*define[ \t]+(\w+)`)

// Override replaces the text's own definitions of the macros, line for line, so that they agree with the
// [Defines.Directives] before it.
func (all Defines) Override(text string) string {
	if len(all) == 0 {
		return text
	}
	lines, code := strings.Split(text, "\n"), strings.Split(WithoutComments(text), "\n")
	for i := 0; i < len(lines); i++ {
		found := defineLine.FindStringSubmatch(lines[i])
		if found == nil || !defineLine.MatchString(code[i]) || all.index(found[1]) < 0 {
			continue
		}
		replacement := all[all.index(found[1])].directive()
		for ; strings.HasSuffix(strings.TrimRight(lines[i], "\r"), `\`) && i+1 < len(lines); i++ {
			lines[i], replacement = replacement, ""
		}
		// A comment that the line opens must still be open on the next.
		if !strings.HasSuffix(WithoutComments(lines[i]+"\n;"), ";") {
			replacement = strings.TrimRight(WithoutComments(replacement), " ") + " /*"
		}
		lines[i] = replacement
	}
	return strings.Join(lines, "\n")
}

// Warnings has a line for each macro that the text of a file never uses.
func (all Defines) Warnings(path, text string) (lines []string) {
	if len(all) == 0 {
		return nil
	}
	var uses strings.Builder
	for line := range strings.Lines(WithoutComments(text)) {
		uses.WriteString(defineLine.ReplaceAllLiteralString(line, ""))
	}
	for _, d := range all {
		if !regexp.MustCompile(`\b` + d.Name + `\b`).MatchString(uses.String()) {
			lines = append(lines, fmt.Sprintf("%s: the macro %s changes nothing, since the shader does not use it", path, d.Name))
		}
	}
	return lines
}
