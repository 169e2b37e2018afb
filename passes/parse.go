package passes

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/textfile"
)

// Parse reads a chain such as "gaussian=4,edge=only=1:color=#203040". Commas
// part effects and colons their parameters; a value that holds either goes in
// single quotes. The first parameter's name may be left out. Letter case of
// names and spaces round separators do not matter.
//
// The effects are pointers, such as *[Gaussian], so they can be changed in place.
// Files that they name are read now.
func Parse(text string) (Chain, error) { return parseIn("", text) }

// ReadChain is [Parse] for a file, which may break lines after its commas. Paths in it start from its folder.
func ReadChain(path string) (Chain, error) {
	text, err := textfile.Read(path, maxPresetBytes)
	if err != nil {
		return nil, err
	}
	chain, err := parseIn(filepath.Dir(path), string(text))
	if step, ok := errors.AsType[*stepError](err); ok {
		err = fmt.Errorf("%s:%d: %w", path, 1+step.lines, err)
	}
	return chain, err
}

// parseIn is Parse with paths that start from a folder.
func parseIn(folder, text string) (Chain, error) {
	if strings.Count(text, "'")%2 == 1 {
		return nil, invalidf("a single quote is not closed in %q", shorten(text))
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	steps := split(text, ',')
	if len(steps) > MaxEffects {
		return nil, errTooLong
	}
	for i := 1; i < len(steps); i++ {
		if before, after := lastDigits.FindString(steps[i-1]), firstDigits.FindString(steps[i]); before != "" && after != "" {
			return nil, invalidf("%s,%s has a decimal comma, but commas part effects: write %[1]s.%[2]s, or %[1]s/%[2]s in a vector", before, after)
		}
	}
	chain, end := make(Chain, len(steps)), 0
	for i, step := range steps {
		if step == "" {
			return nil, invalidf("effect %d of the chain is empty: take out the spare comma", i+1)
		}
		start := end + strings.Index(text[end:], step)
		e, err := parseEffect(folder, step)
		if err != nil && i > 0 {
			err = cmp.Or(strayComma(folder, chain[i-1], steps[i-1], step), err)
		}
		end = start + len(step)
		if err != nil {
			return nil, &stepError{err, strings.Count(text[:start], "\n")}
		}
		chain[i] = e
	}
	return chain, nil
}

// A stepError is about an effect that starts so many lines into a chain's text.
type stepError struct {
	error
	lines int
}

func (e *stepError) Unwrap() error { return e.error }

var firstDigits, lastDigits = regexp.MustCompile(`^\d{1,20}`), regexp.MustCompile(`[\d.]{0,20}\d$`)

// split parts text at each separator outside quotes, and trims the parts.
func split(text string, separator rune) []string {
	var parts []string
	start, quoted := 0, false
	for i, r := range text {
		quoted = quoted != (r == '\'')
		if r == separator && !quoted {
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func parseEffect(folder, text string) (Effect, error) {
	name, settings, hasSettings := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if before, _, found := strings.Cut(name, ":"); found {
		return nil, invalidf("%q: an effect's name is followed by =, as in %s=…", shorten(text), shorten(before))
	}
	e, err := create(name)
	if err != nil {
		return nil, err
	}
	info := survey(e)
	var given [][2]string
	for i, setting := range split(settings, ':') {
		if !hasSettings {
			break
		}
		key, value, err := parseSetting(info, i, setting)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(given, func(s [2]string) bool { return s[0] == key }) {
			return nil, invalidf("%s: %s is given twice", info.Name, key)
		}
		// A shader's file goes first, since it decides what else may be given.
		given = slices.Insert(given, len(given)*int(flag(key != "file")), [2]string{key, value})
	}
	tracks := make([]*track, len(given))
	for i, s := range given {
		if tracks[i], err = assign(e, Declaration{key: s[0], text: s[1], folder: folder}); err != nil {
			return nil, err
		}
	}
	return finish(e, tracks)
}

// parseSetting reads an effect's setting i, counted from 0.
func parseSetting(info findings, i int, setting string) (key, value string, err error) {
	key, value, named := strings.Cut(setting, "=")
	if slices.Contains(info.toggles, strings.ToLower(setting)) {
		key, value, named = setting, "1", true
	}
	switch {
	case len(info.Params) == 0:
		return "", "", invalidf("%s takes no parameters", info.Name)
	case setting == "":
		return "", "", invalidf("%s: parameter %d is empty", info.Name, i+1)
	case named && !strings.Contains(key, "'"):
	case i == 0:
		key, value = info.Params[0].Name, setting
	default:
		return "", "", invalidf("%s: only the first value may go without its name: write, say, %s=%s",
			info.Name, info.Params[min(i, len(info.Params)-1)].Name, shorten(setting))
	}
	return strings.ToLower(strings.TrimSpace(key)), unquote(strings.TrimSpace(value)), nil
}

// unquote drops single quotes. Inside them, two in a row stand for one.
func unquote(text string) string {
	var plain strings.Builder
	for i, part := range strings.Split(text, "'") {
		if i > 0 && i%2 == 0 && part == "" && i < strings.Count(text, "'") {
			part = "'"
		}
		plain.WriteString(part)
	}
	return plain.String()
}

func quote(text string) string {
	if !strings.ContainsAny(text, ",:='") && text == strings.TrimSpace(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// assign returns the keys that the text held, if any.
func assign(e Declared, d Declaration) (*track, error) {
	key := d.key
	if e.Declare(&d); d.assigned {
		return d.parsed, d.err
	}
	var names []string
	for _, p := range survey(e).Params {
		names = append(names, p.Name)
	}
	if len(names) == 0 {
		return nil, invalidf("%s takes no parameters", d.name)
	}
	return nil, invalidf("%s has no parameter %q%s It has %s", d.name, shorten(key), cmp.Or(didYouMean(key, names), "."), strings.Join(names, ", "))
}

// String writes the chain as text for [Parse]. An effect that a chain cannot name
// appears as its Go type, and a preset by its name.
func (c Chain) String() string {
	steps := make([]string, len(c))
	for i, e := range c {
		info, ok := Describe(e)
		if inner, nested := e.(Chain); nested {
			info.Name = inner.String()
		} else if preset, isPreset := e.(*Preset); isPreset && preset != nil {
			info.Name = "preset " + preset.Name
		} else if !ok {
			info.Name = fmt.Sprintf("%T", e)
		}
		separator := "="
		steps[i] = info.Name
		for _, p := range info.Params {
			if p.Value != "" {
				steps[i], separator = steps[i]+separator+p.Name+"="+quote(p.Value), ":"
			}
		}
	}
	if len(steps) == 0 {
		return "copy"
	}
	return strings.Join(steps, ",")
}
