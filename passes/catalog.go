package passes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Info describes an effect.
type Info struct {
	Name    string  `json:"name"`
	Summary string  `json:"summary"`
	Example string  `json:"example"` // as chain text
	Params  []Param `json:"params"`  // the first one's name may be left out of a chain
}

// A Param describes a parameter. Its values are written as in a chain.
type Param struct {
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Default string   `json:"default"` // or the rule that gives it
	Min     float64  `json:"min"`     // of a number, or of each in a vector
	Max     float64  `json:"max"`
	Choices []string `json:"choices,omitempty"`
	Help    string   `json:"help"`
	Value   string   `json:"value,omitempty"` // from [Describe], if it is set
}

// Values says, for a person, what the parameter takes.
func (p Param) Values() string {
	span := strconv.FormatFloat(p.Min, 'f', -1, 64) + ".." + strconv.FormatFloat(p.Max, 'f', -1, 64)
	switch p.Kind {
	case Choice:
		return strings.Join(p.Choices, ", ")
	case Text:
		return "a name"
	case Numbers:
		return "numbers"
	case Colour:
		return "a colour"
	case Vector:
		return span + " each"
	case Integer:
		return span + ", whole"
	default:
		return span
	}
}

// Kind is the type of a parameter.
type Kind uint8

// The kinds.
const (
	Number Kind = iota
	Integer
	Vector
	Colour
	Choice
	Text    // a file or an input, by name
	Numbers // as many as its default has
)

func (k Kind) String() string {
	return [...]string{"number", "integer", "vector", "colour", "choice", "text", "numbers"}[min(k, Numbers)]
}

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// declared is a pointer to one of this package's effects.
type declared interface {
	Effect
	declare(*declaration)
}

// An entry copies e, or a pointer to it, if it is of the entry's type. Given
// nil, it returns that type's zero value.
type entry func(e Effect) declared

func entryOf[T Effect, P interface {
	*T
	declared
}](e Effect) declared {
	switch e := e.(type) {
	case nil:
		return P(new(T))
	case P:
		if e != nil {
			return P(new(*e))
		}
	case T:
		return P(&e)
	}
	return nil
}

var catalog = []entry{
	entryOf[Copy], entryOf[Color], entryOf[Edge], entryOf[Gaussian], entryOf[BoxBlur], entryOf[SpreadBlur],
	entryOf[PyramidBlur], entryOf[Bloom], entryOf[MotionBlur], entryOf[SSS], entryOf[Scale],
	entryOf[Tonemap], entryOf[HDRBloom], entryOf[LUT], entryOf[Skin], entryOf[DOF], entryOf[FXAA], entryOf[Sharpen],
	entryOf[Vignette], entryOf[Grain], entryOf[Dither], entryOf[Aberration], entryOf[Blend], entryOf[Within], entryOf[Shader],
}

// All describes every effect that a chain can name.
func All() []Info {
	all := make([]Info, len(catalog))
	for i, zero := range catalog {
		all[i] = describe(zero(nil))
	}
	return all
}

// Lookup describes the effect of that name, in any letter case.
func Lookup(name string) (Info, error) {
	e, err := create(name)
	if err != nil {
		return Info{}, err
	}
	return describe(e), nil
}

// Describe describes one of this package's effects, with the values it has set.
func Describe(e Effect) (Info, bool) {
	if own := clone(e); own != nil {
		return describe(own), true
	}
	return Info{}, false
}

func clone(e Effect) declared {
	for _, copyOf := range catalog {
		if own := copyOf(e); own != nil && e != nil {
			return own
		}
	}
	return nil
}

func describe(e declared) Info {
	info := Info{Params: []Param{}}
	e.declare(&declaration{info: &info})
	return info
}

func create(name string) (declared, error) {
	var names []string
	for _, zero := range catalog {
		var d declaration
		if zero(nil).declare(&d); strings.EqualFold(d.name, name) {
			return zero(nil), nil
		}
		names = append(names, d.name)
	}
	return nil, invalidf("unknown effect %q: did you mean %q?", shorten(name), nearest(name, names))
}

// nearest prefers a name that holds the word or is held in it, then the fewest edits.
func nearest(word string, names []string) string {
	word = strings.ToLower(shorten(word))
	distance := func(name string) int {
		edits := levenshtein.ComputeDistance(word, name)
		if len(word) > 2 && (strings.Contains(name, word) || strings.Contains(word, name)) {
			return edits - 1000
		}
		return edits
	}
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
