package spirv

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A note is a comment that follows a variable and starts with the word "default".
type note struct {
	file string
	line int
	text string // after that word
}

const (
	pointed = `[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`
	commaed = `[-+]?\d+(?:,\d+)?`
)

var (
	defaultNote = regexp.MustCompile(`(?i)(\w+)\s*;[ \t]*/[/*][/*!<]*[ \t]*defaults?([^a-z_].*|$)`)
	filler      = regexp.MustCompile(`^(?:[\s:=]|values?\b|is\b|are\b|to\b|of\b)*((?:[iu]?vec\d|mat\d(?:x\d)?)?[(\[{]\s*)?`)
	switchWord  = regexp.MustCompile(`^(?:(true|on)|false|off|zero|none)\s*(?:$|[,.;(*])`)
	// What would change the meaning of the numbers before it.
	unfinished = regexp.MustCompile(`^(?:\s*[%*^]\s*[^/]|\s*%|[x:,./]\d)`)

	pointedList, commaedList = newNumberList(pointed, `\s*[,;]\s*|\s+`), newNumberList(commaed, `,\s+|\s*;\s*|\s+`)
)

// A numberList reads the numbers that start a text: those separated by slashes if there are
// any, and else those separated more loosely.
type numberList struct{ one, slashed, loose *regexp.Regexp }

func newNumberList(number, loose string) numberList {
	list := func(separator, count string) *regexp.Regexp {
		return regexp.MustCompile(`^` + number + `[fu]?(?:(?:` + separator + `)` + number + `[fu]?)` + count)
	}
	return numberList{regexp.MustCompile(number), list(`\s*/\s*`, "+"), list(loose, "*")}
}

// read returns the numbers, and whether they suit a variable that has count.
func (l numberList) read(text string, count int) (values []float64, suits bool) {
	run := l.slashed.FindString(text)
	switch first := l.one.FindStringIndex(text); {
	case run != "":
	case count == 1 && first != nil && first[0] == 0:
		run = text[:first[1]] // any further number is part of a remark
	default:
		run = l.loose.FindString(text)
	}
	for _, number := range l.one.FindAllString(run, -1) {
		v, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
		if err != nil {
			return nil, false
		}
		values = append(values, v)
	}
	return values, (len(values) == 1 || len(values) == count) && !unfinished.MatchString(text[len(run):])
}

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}\b`)

// values returns the default of a variable of count numbers, and whether it can mean nothing else.
func (n note) values(count int) (values []float64, certain bool) {
	text := strings.ToLower(strings.TrimSpace(n.text))
	opening := filler.FindStringSubmatch(text)
	text, bracketed := text[len(opening[0]):], opening[1] != "" && count > 1
	if word := switchWord.FindStringSubmatch(text); word != nil {
		return []float64{float64(min(len(word[1]), 1))}, true
	}
	values, withPoints := pointedList.read(text, count)
	other, withCommas := commaedList.read(text, count)
	switch {
	case !withCommas || thousands.MatchString(text):
		return values, withPoints
	case !withPoints:
		return other, true
	}
	return values, bracketed || len(other) == len(values)
}

// readDefaults gives each push constant the default that its note states.
func (s *Source) readDefaults() {
	for _, f := range s.Module.Push {
		n, noted := s.notes[f.Name]
		if !noted {
			continue
		}
		values, certain := n.values(f.Count + f.Columns*f.Rows)
		if values != nil {
			s.Defaults[f.Name] = values
		}
		if !certain {
			s.Warnings = append(s.Warnings, fmt.Sprintf(
				"%s:%d: the default of %s is unclear, and is taken as %s: write it as in // default 0.5, or // default 1/0.5/0 for a vector",
				n.file, n.line, f.Name, slashed(values)))
		}
	}
}

func slashed(values []float64) string {
	if values == nil {
		return "0"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", "/")
}
