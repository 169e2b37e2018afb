package passes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/vkfx/vkfx/compute"
)

// presetVersion is the newest form of the file. Every earlier one stays readable.
const presetVersion = 1

// maxPresetKeys is more than a valid preset can hold. The TOML decoder's time and memory grow
// with the square of the number of unknown keys, so a file is measured before it is decoded.
const maxPresetKeys = 8 * maxEffects

type presetFile struct {
	Version     *int     `toml:"version"`
	Description string   `toml:"description"`
	Space       string   `toml:"space"`
	Inputs      []string `toml:"inputs"`
	Passes      []struct {
		Name    string `toml:"name"`
		From    string `toml:"from"`
		Space   string `toml:"space"`
		Effects string `toml:"effects"`
	} `toml:"pass"`
}

func (p *Preset) parse(text []byte, from origin) error {
	lines, keys := keyLines(text)
	if keys > maxPresetKeys {
		return Invalidf("%s: the preset is past the limit of %d keys", p.Name, maxPresetKeys)
	}
	at := func(pass int, key string, err error) error {
		line := cmp.Or(lines[keyPlace{pass, key}], lines[keyPlace{pass, ""}], lines[keyPlace{-1, "pass"}], 1)
		return fmt.Errorf("%s:%d: %w", p.Name, line, err)
	}
	var f presetFile
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)
	switch {
	case f.Version != nil && (*f.Version > presetVersion || *f.Version < 1 && err == nil):
		return at(-1, "version", Invalidf("this vkfx reads presets of version %d, not %d", presetVersion, *f.Version))
	case err != nil:
		return p.explain(err, text)
	case len(f.Passes) == 0:
		return at(-1, "", Invalidf("a preset needs at least one [[pass]]"))
	}
	if p.Space, err = spaceNamed(f.Space); err != nil {
		return at(-1, "space", err)
	}
	p.Description = f.Description
	known, effects := []string{compute.Color}, 0
	for _, name := range f.Inputs {
		known = append(known, strings.ToLower(name))
	}
	for i, raw := range f.Passes {
		pass := PresetPass{Name: strings.ToLower(raw.Name), From: strings.ToLower(raw.From)}
		if pass.Space, err = spaceNamed(raw.Space); err != nil {
			return at(i, "space", err)
		}
		if pass.Effects, err = parseIn(from, raw.Effects); err != nil {
			if step, ok := errors.AsType[*stepError](err); ok && lines[keyPlace{i, firstLineOfText}] > 0 {
				lines[keyPlace{i, "effects"}] = lines[keyPlace{i, firstLineOfText}] + step.lines
			}
			return at(i, "effects", err)
		}
		effects += max(len(pass.Effects), 1)
		switch {
		case effects > maxEffects:
			return at(i, "effects", errTooLong)
		case pass.From != "" && !slices.Contains(known, pass.From):
			return at(i, "from", Invalidf("%q is not an earlier pass, and is not listed in inputs%s",
				shorten(raw.From), didYouMean(pass.From, known)))
		case slices.Contains(known, pass.Name):
			return at(i, "name", Invalidf("the name %q is taken", shorten(raw.Name)))
		}
		p.Passes = append(p.Passes, pass)
		if pass.Name != "" {
			known = append(known, pass.Name)
		}
	}
	return nil
}

var spaces = map[string]compute.Space{"": compute.Working, "encoded": compute.Encoded, "linear": compute.Linear}

func spaceNamed(name string) (compute.Space, error) {
	space, ok := spaces[strings.ToLower(name)]
	if !ok {
		return space, Invalidf("space must be encoded or linear, not %q", shorten(name))
	}
	return space, nil
}

func (p *Preset) explain(err error, text []byte) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return Invalidf("%s:%d: unknown key %q: a preset has version, description, space, inputs and [[pass]], "+
			"and a pass has name, from, space and effects",
			p.Name, line, shorten(strings.Join(unknown.Errors[0].Key(), ".")))
	}
	message, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "toml: "), " into struct field")
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := wrong.Position()
		return Invalidf("%s:%d: %s", p.Name, line, nameCharacter(message, textFrom(text, line, column)))
	}
	return Invalidf("%s: %s", p.Name, message)
}

// textFrom returns the rest of a line. The line and the column count from 1, and the column is in bytes.
func textFrom(text []byte, line, column int) []byte {
	lines := bytes.Split(text, []byte("\n"))
	whole := lines[min(max(line, 1), len(lines))-1]
	return whole[min(max(column-1, 0), len(whole)):]
}

var firstByteAsCharacter = regexp.MustCompile(`U\+00[89A-F][0-9A-F](?: '.')?`)

// nameCharacter adds to a TOML error the non-ASCII character that starts rest. The parser names only
// its first byte, or nothing, and such a character often looks like a valid one.
func nameCharacter(message string, rest []byte) string {
	rest = bytes.TrimPrefix(rest, []byte(`\`)) // a wrong escape is placed at its backslash
	if len(rest) == 0 || rest[0] < utf8.RuneSelf {
		return message
	}
	character, size := utf8.DecodeRune(rest)
	name := fmt.Sprintf("%#U", character)
	if size == 1 {
		name = fmt.Sprintf("the byte 0x%02X (save the file as UTF-8)", rest[0])
	}
	if firstByteAsCharacter.MatchString(message) {
		return firstByteAsCharacter.ReplaceAllLiteralString(message, name)
	}
	return message + ", at " + name
}

// A keyPlace is a key of a pass, or with the pass -1 of the preset. No key means
// the pass's heading.
type keyPlace struct {
	pass int
	key  string
}

// firstLineOfText is the key under which lines holds the line on which a multi-line chain's text starts.
// TOML drops a line break that directly follows the quotes.
const firstLineOfText = "\n"

var multilineStart = regexp.MustCompile(`^[^=\n]*=[ \t]*(?:"""|''')(\r?\n)?`)

// keyLines finds the line of each key, and counts the keys, as far as the text is valid TOML.
func keyLines(text []byte) (lines map[keyPlace]int, count int) {
	var parser unstable.Parser
	parser.Reset(text)
	lines, pass := map[keyPlace]int{}, -1
	line, counted := 1, 0
	for count <= maxPresetKeys && parser.NextExpression() {
		e := parser.Expression()
		count += countKeys(e)
		if e.Kind != unstable.KeyValue && e.Kind != unstable.ArrayTable {
			continue
		}
		keys := e.Key()
		keys.Next()
		offset, key := int(keys.Node().Raw.Offset), strings.ToLower(string(keys.Node().Data))
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		if e.Kind == unstable.ArrayTable {
			pass, key = pass+1, ""
		}
		lines[keyPlace{pass, key}] = line
		if key == "effects" && e.Kind == unstable.KeyValue {
			if found := multilineStart.FindSubmatch(text[offset:]); found != nil {
				lines[keyPlace{pass, firstLineOfText}] = line + bytes.Count(found[1], []byte("\n"))
			}
		}
	}
	return lines, count
}

// countKeys includes those in inline tables.
func countKeys(n *unstable.Node) (count int) {
	if n.Kind == unstable.Key {
		return 1
	}
	for children := n.Children(); children.Next(); {
		count += countKeys(children.Node())
	}
	return count
}
