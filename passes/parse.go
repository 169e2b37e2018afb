package passes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/textfile"
)

// Parse reads a chain such as "gaussian=4,edge=only=1:color=#203040". Separate
// effects with commas, and parameters with colons. Put a value that holds either in
// single quotes. The first parameter's name may be left out. The letter case of
// names and spaces around separators do not matter.
//
// The effects are pointers, such as *[Gaussian], so they can be changed in place.
// Files that they name are read now.
func Parse(text string) (Chain, error) { return parseIn(origin{}, text) }

// ReadChain is [Parse] for a file, which may break lines after its commas. Paths in it start from its folder.
func ReadChain(path string) (Chain, error) {
	text, err := textfile.Read(path, maxPresetBytes)
	if err != nil {
		return nil, err
	}
	chain, err := parseIn(origin{folder: filepath.Dir(path)}, string(text))
	if step, ok := errors.AsType[*stepError](err); ok {
		err = fmt.Errorf("%s:%d: %w", path, 1+step.lines, err)
	}
	return chain, err
}

// parseIn is Parse with files from an origin.
func parseIn(from origin, text string) (Chain, error) {
	if strings.Count(text, "'")%2 == 1 {
		return nil, Invalidf("a single quote is not closed in %q", shorten(text))
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	steps := split(text, ',')
	if len(steps) > maxEffects {
		return nil, errTooLong
	}
	for i := 1; i < len(steps); i++ {
		before, after := lastDigits.FindString(steps[i-1]), firstDigits.FindString(steps[i])
		if before != "" && after != "" {
			return nil, Invalidf("%s,%s has a decimal comma, but commas separate effects: "+
				"write %[1]s.%[2]s, or %[1]s/%[2]s in a vector", before, after)
		}
	}
	chain, end := make(Chain, len(steps)), 0
	for i, step := range steps {
		if step == "" {
			return nil, Invalidf("effect %d of the chain is empty: remove the extra comma", i+1)
		}
		start := end + strings.Index(text[end:], step)
		e, err := parseEffect(from, step)
		if err != nil && i > 0 {
			err = cmp.Or(strayComma(from, chain[i-1], steps[i-1], step), err)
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

// split cuts text at each separator outside quotes, and trims the parts.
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

func parseEffect(from origin, text string) (Effect, error) {
	name, settings, hasSettings := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if before, _, found := strings.Cut(name, ":"); found {
		return nil, Invalidf("%q: an effect's name is followed by =, as in %s=…", shorten(text), shorten(before))
	}
	e, err := create(name)
	if err != nil {
		return nil, err
	}
	b := effectBuilder{effect: e, table: tableOf(e), origin: from}
	if !hasSettings {
		return b.finish()
	}
	var keys []string
	texts := map[string]string{}
	for i, setting := range split(settings, ':') {
		key, text, err := b.splitSetting(i, setting)
		if err != nil {
			return nil, err
		}
		if p := b.find(key); p != nil && p.valueType == &definesType {
			b.defines = append(b.defines, text)
			continue
		}
		if _, given := texts[key]; given {
			return nil, Invalidf("%s: %s is given twice", b.name, key)
		}
		keys, texts[key] = append(keys, key), text
	}
	if _, err := checkDefines(b.defines); err != nil {
		return nil, err
	}
	// A shader's file goes first, since it decides what else may be given.
	if at := slices.Index(keys, fileParam); at > 0 {
		keys = slices.Concat([]string{fileParam}, keys[:at], keys[at+1:])
	}
	for _, key := range keys {
		if err := b.set(key, texts[key]); err != nil {
			return nil, err
		}
	}
	return b.finish()
}

// splitSetting returns the name and the text of an effect's setting i, counted from 0.
func (t *table) splitSetting(i int, setting string) (key, text string, err error) {
	key, text, named := strings.Cut(setting, "=")
	if p := t.find(strings.ToLower(setting)); p != nil && p.valueType == &toggleField.valueType {
		key, text, named = setting, "1", true
	}
	switch {
	case len(t.params) == 0:
		return "", "", t.unknownParam(key)
	case setting == "":
		return "", "", Invalidf("%s: parameter %d is empty", t.name, i+1)
	case named && !strings.Contains(key, "'"):
	case i == 0:
		key, text = t.params[0].name, setting
	default:
		return "", "", Invalidf("%s: only the first value may go without its name: write, say, %s=%s",
			t.name, t.params[min(i, len(t.params)-1)].name, shorten(setting))
	}
	return strings.ToLower(strings.TrimSpace(key)), unquote(strings.TrimSpace(text)), nil
}

// An effectBuilder sets an effect's parameters from chain text, one at a time.
type effectBuilder struct {
	*table
	effect  Declared
	tracks  []*track
	origin  origin
	defines []string // a shader's macros, which its file is compiled with
}

func (b *effectBuilder) set(name, text string) (err error) {
	p, change := b.find(name), edit{name: name, set: true}
	switch {
	case p == nil:
		return b.unknownParam(name)
	case p.valueType == &fileType:
		if text != "" && !filepath.IsAbs(text) {
			text = filepath.Join(b.origin.folder, text)
		}
		change.value.text, change.set, change.files = text, text != "", b.origin.files
		if b.defines != nil && name == fileParam {
			b.fill(b.effect, change, edit{name: defineParam, value: value{text: strings.Join(b.defines, "\n")}, set: true})
			return b.edits[0].err
		}
	case !p.noKeys && strings.Contains(text, "@"):
		t, err := parseTrack(b.name, p, text)
		if err != nil {
			return err
		}
		change, b.tracks = t.at(math.Inf(1), math.Inf(1)), append(b.tracks, t)
	default:
		if change.value, err = p.read(b.name, text); err != nil {
			return err
		}
	}
	b.fill(b.effect, change)
	return b.edits[0].err
}

// finish returns the effect, and any rule that its parameters break.
func (b *effectBuilder) finish() (Effect, error) {
	if len(b.tracks) == 0 {
		return b.effect, b.err
	}
	k := &keyframed{effect: b.effect, tracks: b.tracks, current: clone(b.effect)}
	return k, k.table().err
}

// unquote drops single quotes. Inside them, two in a row stand for one.
func unquote(text string) string {
	var plain strings.Builder
	parts := strings.Split(text, "'")
	for i, part := range parts {
		if i > 0 && i%2 == 0 && part == "" && i < len(parts)-1 {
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

// Text writes the effect for [Parse], with each parameter that has a value.
func (info Info) Text() string {
	var settings []string
	for _, p := range info.Params {
		if p.Name != defineParam || p.Kind != Text {
			if p.Value != "" {
				settings = append(settings, p.Name+"="+quote(p.Value))
			}
			continue
		}
		for _, define := range splitDefines(p.Value) {
			if name, value, hasValue := strings.Cut(define, "="); hasValue {
				define = name + "=" + quote(value)
			}
			settings = append(settings, p.Name+"="+define)
		}
	}
	if settings == nil {
		return info.Name
	}
	return info.Name + "=" + strings.Join(settings, ":")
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
		steps[i] = info.Text()
	}
	if len(steps) == 0 {
		return "copy"
	}
	return strings.Join(steps, ",")
}
