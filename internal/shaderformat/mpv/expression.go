package mpv

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/shaderformat"
)

// An expression is in reverse Polish. Its zero value is that of a directive that was left out.
type expression struct {
	line         int
	word         string // its directive's
	terms        []term
	falseWarning string // the warning, if this is why the pass was skipped
}

type term struct {
	kind  termKind
	index int // of a parameter, or an image's name
	value float32
	apply func(a, b float32) float32
}

type termKind uint8

const (
	constant termKind = iota
	parameter
	widthOf
	heightOf
	negation
	operator
)

func oneIf(b bool) float32 { return float32(shaderformat.OneIf(b)) }

// The arithmetic is in 32 bits, as that decides which side of a threshold a ratio falls.
var operators = map[string]func(a, b float32) float32{
	"+": func(a, b float32) float32 { return a + b },
	"-": func(a, b float32) float32 { return a - b },
	"*": func(a, b float32) float32 { return a * b },
	"/": func(a, b float32) float32 { return a / b },
	"%": func(a, b float32) float32 { return float32(math.Mod(float64(a), float64(b))) },
	">": func(a, b float32) float32 { return oneIf(a > b) },
	"<": func(a, b float32) float32 { return oneIf(a < b) },
	"=": func(a, b float32) float32 { return oneIf(max(a-b, b-a) <= 1e-6*max(a, -a, b, -b)) },
}

var sides = map[string]termKind{"w": widthOf, "width": widthOf, "h": heightOf, "height": heightOf}

func (f *File) readExpression(d directive) (expression, error) {
	e, depth := expression{line: d.line, word: d.word}, 0
	for word := range strings.FieldsSeq(d.rest) {
		t, ok := f.term(word)
		depth += map[termKind]int{negation: -1, operator: -2}[t.kind]
		switch {
		case !ok:
			return e, fmt.Errorf("%s: %s is not a number, operator, parameter or size", d.word, quoted(word))
		case depth < 0:
			return e, fmt.Errorf("%s: %s has too few values before it", d.word, word)
		case len(e.terms) == maxTerms:
			return e, fmt.Errorf("%s is past the limit of %d words", d.word, maxTerms)
		case len(f.names) > maxNames:
			return e, errTooManyNames
		}
		e.terms, depth = append(e.terms, t), depth+1
	}
	if depth != 1 {
		return e, fmt.Errorf("%s must leave one value, and %s leaves %d", d.word, quoted(d.rest), depth)
	}
	why := "WHEN is false"
	if e.reads(func(n name) bool { return n == output }) {
		why += ". That reads the size of OUTPUT, so try :scale=2"
	}
	e.falseWarning = f.didNothing(d.line, why)
	return e, nil
}

func (f *File) term(word string) (term, bool) {
	of, side, _ := strings.Cut(word, ".")
	if kind, ok := sides[side]; ok && identifier.MatchString(of) {
		return term{kind: kind, index: int(f.intern(of))}, true
	}
	for i, p := range f.params {
		if p.Name == word {
			return term{kind: parameter, index: i}, true
		} else if at := slices.Index(p.Choices, word); at >= 0 {
			return term{value: float32(at)}, true
		}
	}
	if apply := operators[word]; apply != nil {
		return term{kind: operator, apply: apply}, true
	} else if word == "!" {
		return term{kind: negation}, true
	}
	v, ok := number(word)
	return term{value: float32(v)}, ok
}

// reads reports whether the expression has the size of one of some images.
func (e expression) reads(among func(name) bool) bool {
	return slices.ContainsFunc(e.terms, func(t term) bool {
		return (t.kind == widthOf || t.kind == heightOf) && among(name(t.index))
	})
}

// A scope is what an expression's words stand for.
type scope interface {
	sizeOf(name) image.Point // zero if there is no such image
	valueOf(parameter int) float64
}

// evaluate returns the expression's value, or else false and the image that is missing.
func (e expression) evaluate(s scope) (value float32, missing name, ok bool) {
	var buffer [maxTerms]float32
	stack := buffer[:0]
	for _, t := range e.terms {
		switch last := len(stack) - 1; t.kind {
		case constant:
			stack = append(stack, t.value)
		case parameter:
			stack = append(stack, float32(s.valueOf(t.index)))
		case negation:
			stack[last] = oneIf(stack[last] == 0)
		case operator:
			stack = append(stack[:last-1], t.apply(stack[last-1], stack[last]))
		case widthOf, heightOf:
			size := s.sizeOf(name(t.index))
			if size == (image.Point{}) {
				return 0, name(t.index), false
			} else if t.kind == heightOf {
				size.X = size.Y
			}
			stack = append(stack, float32(size.X))
		}
	}
	return stack[0], 0, true
}
