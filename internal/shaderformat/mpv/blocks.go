package mpv

import (
	"encoding/hex"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vkfx/vkfx/internal/printable"
)

// This file splits a file's text into blocks, and reads the words of their directives.

const directivePrefix = "//!"

// A directive is a line that starts with //!.
type directive struct {
	line       int
	word, rest string
}

// A body is the text from a block's last directive to the next //!.
type body struct {
	line int
	text string
}

type block struct {
	directives []directive
	body       body
	stores     bool // whether STORAGE is among the directives
}

// endsBefore reports whether a block with no body is whole before a directive. One with STORAGE needs no data.
func (b *block) endsBefore(d directive) bool {
	if readers[b.directives[0].word] != nil && b.stores && !memoryWords[d.word] {
		return true
	}
	return b.body.text != "" && readers[d.word] != nil
}

// memoryWords are the directives within a BUFFER or a TEXTURE.
var memoryWords = map[string]bool{"VAR": true, "STORAGE": true, "SIZE": true, "FORMAT": true, "FILTER": true, "BORDER": true}

// blocks finds //! in the middle of a line too, as mpv does, so that files which lack their
// last newline can be joined. Blank lines do not end a run of directives, unless a new block follows.
func blocks(text string) iter.Seq[block] {
	return func(yield func(block) bool) {
		var b block
		before, text, more := strings.Cut(text, directivePrefix)
		for line := 1 + strings.Count(before, "\n"); more; {
			header, rest, _ := strings.Cut(text, "\n")
			d := directive{line: line, word: strings.TrimSpace(header)}
			if at := strings.IndexFunc(d.word, unicode.IsSpace); at >= 0 {
				d.word, d.rest = d.word[:at], strings.TrimSpace(d.word[at:])
			}
			if len(b.directives) > 0 && b.endsBefore(d) {
				if !yield(b) {
					return
				}
				b = block{}
			}
			before, text, more = strings.Cut(rest, directivePrefix)
			b.directives, b.body = append(b.directives, d), body{line + 1, before}
			b.stores = b.stores || d.word == "STORAGE"
			line += 1 + strings.Count(before, "\n")
			if strings.TrimSpace(before) != "" || !more {
				if !yield(b) {
					return
				}
				b = block{}
			}
		}
	}
}

// readHex returns the bytes that a block's body spells. If they are optional, it returns nil for none.
func readHex(text string, want int, optional bool) ([]byte, error) {
	text, _, _ = strings.Cut(text, "/") // a comment, perhaps that of the next file
	digits := strings.Join(strings.Fields(text), "")
	if digits == "" && optional {
		return nil, nil
	} else if len(digits) != 2*want {
		return nil, fmt.Errorf("needs %d bytes, and has %g", want, float64(len(digits))/2)
	}
	data, err := hex.DecodeString(digits)
	if err != nil {
		return nil, fmt.Errorf("is not in hex: %w", err)
	}
	return data, nil
}

// fields returns a directive's words, whose number must be among counts.
func (d directive) fields(usage string, counts ...int) ([]string, error) {
	words := strings.Fields(d.rest)
	if !slices.Contains(counts, len(words)) {
		return nil, d.takes(usage)
	}
	return words, nil
}

func (d directive) takes(usage string) error {
	return fmt.Errorf("%s takes %s, not %s", d.word, usage, quoted(d.rest))
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`)

// name returns a directive's one word, which goes into GLSL and so must be an identifier.
func (d directive) name() (string, error) {
	if !identifier.MatchString(d.rest) {
		return "", d.takes("one name of letters, digits and _")
	}
	return d.rest, nil
}

// description returns a directive's free text, which hosts and debuggers show as it is.
func (d directive) description() string {
	return printable.Line(strings.Join(strings.Fields(d.rest), " "))
}

// integers returns a directive's numbers, each from 1 to most.
func (d directive) integers(usage string, most int, counts ...int) ([]int, error) {
	words, err := d.fields(usage, counts...)
	values := make([]int, len(words))
	for i, word := range words {
		if values[i], err = strconv.Atoi(word); err != nil || values[i] < 1 || values[i] > most {
			return nil, d.takes(fmt.Sprintf("%s, from 1 to %d", usage, most))
		}
	}
	return values, err
}

func number(word string) (float64, bool) {
	v, err := strconv.ParseFloat(word, 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat32
}

func unknown(d directive, kind string) error {
	switch d.word {
	case "PARAM", "TEXTURE", "BUFFER":
		return fmt.Errorf("%s must be the first directive of its block", d.word)
	}
	return fmt.Errorf("%s is not a directive of a %s", quoted(d.word), kind)
}

// quoted keeps an error to one readable line.
func quoted(text string) string { return fmt.Sprintf("%.60q", text) }
