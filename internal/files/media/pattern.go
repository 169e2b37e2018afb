package media

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Pattern names the files of a sequence, as shot_%04d.png does.
type Pattern struct {
	folder, prefix, suffix string
	digits                 int
	hashes                 bool // whether it was written as ####
	signApart              bool // whether −2 is -0002, as Blender has it, and not -002
}

// A number is %d, %4d or %04d. The "%20d" of "my%20dog.png" is not one.
var numberField = regexp.MustCompile(`%(0?[1-9])?d`)

var hashField = regexp.MustCompile(`##+`)

// ParsePattern reports whether a file's name, not its folder's, holds one number.
func ParsePattern(path string) (Pattern, bool) {
	folder, name := filepath.Split(path)
	found := numberField.FindAllStringSubmatchIndex(name, 2)
	if runs := hashField.FindAllStringIndex(name, 2); len(found) == 0 && len(runs) == 1 {
		from, to := runs[0][0], runs[0][1]
		return Pattern{folder: folder, prefix: name[:from], suffix: name[to:], digits: to - from, hashes: true}, true
	}
	if len(found) != 1 {
		return Pattern{}, false
	}
	digits, _ := strconv.Atoi(name[found[0][0]+1 : found[0][1]-1])
	return Pattern{folder: folder, prefix: name[:found[0][0]], suffix: name[found[0][1]:], digits: digits}, true
}

// MayBeText reports whether the number is hashes, or a bare %d before a letter as in 75%done.png.
func (p Pattern) MayBeText() bool {
	next, _ := utf8.DecodeRuneInString(p.suffix)
	return p.hashes || p.digits == 0 && unicode.IsLetter(next)
}

// Path names the file with that number.
func (p Pattern) Path(number int) string {
	if number < 0 && p.signApart {
		p.digits++
	}
	return fmt.Sprintf("%s%s%0*d%s", p.folder, p.prefix, p.digits, number, p.suffix)
}

// Paths names the files with those numbers.
func (p Pattern) Paths(numbers []int) []string {
	paths := make([]string, len(numbers))
	for i, number := range numbers {
		paths[i] = p.Path(number)
	}
	return paths
}

// Folder is the files' folder as it was spelled, which may be empty.
func (p Pattern) Folder() string { return p.folder }

// numeral returns what a name has in the number's place.
func (p Pattern) numeral(name string) string {
	return name[min(len(p.prefix), len(name)):max(len(name)-len(p.suffix), min(len(p.prefix), len(name)))]
}

// Number returns the number of the file with that name in the folder. It ignores
// case, as some file systems do.
func (p Pattern) Number(name string) (int, bool) {
	number, err := strconv.Atoi(p.numeral(name))
	return number, err == nil && strings.EqualFold(p.Path(number), p.folder+name)
}

// A Listing is the files of a sequence that exist.
type Listing struct {
	Pattern
	Numbers []int // in rising order

	misnumbered []string // names that would match but for their leading zeroes
}

// ListSequence finds the files that a pattern names.
func ListSequence(pattern string) (Listing, error) {
	p, _ := ParsePattern(pattern)
	entries, err := os.ReadDir(filepath.Clean(p.folder))
	if err != nil {
		return Listing{Pattern: p}, Named(filepath.Clean(p.folder), err)
	}
	numbered := map[string]int{}
	for _, e := range entries {
		numeral := p.numeral(e.Name())
		if number, err := strconv.Atoi(numeral); err == nil && numeral[0] != '+' && p.prefix+numeral+p.suffix == e.Name() {
			numbered[e.Name()] = number
			p.signApart = p.signApart || number < 0 && numeral[1] == '0' && len(numeral) == p.digits+1
		}
	}
	// After a letter, a dash is a minus only in a sequence that runs through 0.
	last, _ := utf8.DecodeLastRuneInString(p.prefix)
	signed := !unicode.IsLetter(last) && !unicode.IsDigit(last) || Exists(p.Path(0))
	l := Listing{Pattern: p}
	for name, number := range numbered {
		if p.Path(number) == p.folder+name && (number >= 0 || signed) {
			l.Numbers = append(l.Numbers, number)
		} else {
			l.misnumbered = append(l.misnumbered, name)
		}
	}
	slices.Sort(l.Numbers)
	slices.Sort(l.misnumbered)
	return l, nil
}

// SkippedFiles describes the files whose numbers are padded differently from the pattern's, if there are any.
func (l Listing) SkippedFiles() string {
	if len(l.misnumbered) == 0 {
		return ""
	}
	numeral, field, more := l.numeral(l.misnumbered[0]), "%d", ""
	digits, dashed := strings.CutPrefix(numeral, "-")
	if len(digits) > 1 && digits[0] == '0' {
		field = fmt.Sprintf("%%0%dd", len(digits))
	}
	if dashed {
		field = "-" + field
	}
	if len(l.misnumbered) > 1 {
		more = fmt.Sprintf(", with %d more,", len(l.misnumbered)-1)
	}
	return fmt.Sprintf("%s%s is skipped: it would match %s",
		l.folder+l.misnumbered[0], more, l.folder+l.prefix+field+l.suffix)
}
