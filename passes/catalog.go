package passes

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	IsPath  bool     `json:"is_path,omitempty"` // whether its text names a file
	Value   string   `json:"value,omitempty"`   // from [Describe], if it is set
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

// Numbers returns the parameter's value, or else its default: a colour as red, green, blue and alpha
// from 0 to 1, and a choice as its index. It returns none for a name, a rule or keyframes.
func (p Param) Numbers() []float64 {
	text := cmp.Or(p.Value, p.Default)
	if c, ok := parseColor(text); ok && p.Kind == Colour {
		return c.numbers()
	}
	if at := slices.Index(p.Choices, text); at >= 0 {
		return []float64{float64(at)}
	}
	if v, ok := parseNumbers(text); ok && p.Kind != Text {
		return v.numbers()
	}
	return nil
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

// catalog holds the effects that chains can name.
var catalog = struct {
	sync.RWMutex
	entries []entry
}{}

// The list is made in init, because declaring needs the variables of values.go to be ready.
func init() {
	for _, e := range []Declared{
		new(Copy), new(Color), new(Edge), new(Gaussian), new(BoxBlur), new(SpreadBlur),
		new(PyramidBlur), new(Bloom), new(MotionBlur), new(SSS), new(Scale),
		new(Tonemap), new(HDRBloom), new(LUT), new(Skin), new(DOF), new(FXAA), new(Sharpen),
		new(Vignette), new(Grain), new(Dither), new(Aberration), new(Blend), new(Within), new(Shader),
		new(WhiteBalance), new(CDL), new(Curves), new(Hue),
		new(Crop), new(Pad), new(Flip), new(Rotate), new(Deband), new(Denoise), new(Deinterlace),
		new(AO), new(Fog), new(TAA), new(VectorBlur), new(AutoExposure),
	} {
		catalog.entries = append(catalog.entries, entry{tableOf(e).name, reflect.TypeOf(e).Elem()})
	}
}

type entry struct {
	name string
	typ  reflect.Type // a struct
}

func (e entry) create() Declared { return reflect.New(e.typ).Interface().(Declared) }

func entries() []entry {
	catalog.RLock()
	defer catalog.RUnlock()
	return catalog.entries
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_.-]*$`)

// Register lets chains, presets and listings name effects of e's type, a pointer to a
// struct. They start from its zero value. Registering a type again does nothing.
func Register(e Declared) error {
	if t := reflect.TypeOf(e); t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("an effect is registered as a pointer to a struct, not as %T", e)
	}
	added := entry{typ: reflect.TypeOf(e).Elem()}
	t := tableOf(added.create())
	names := []string{t.name}
	for _, p := range t.params {
		if slices.Contains(names[1:], p.name) {
			return fmt.Errorf("%T declares %q twice", e, p.name)
		}
		names = append(names, p.name)
	}
	if at := slices.IndexFunc(names, func(name string) bool { return !plainName.MatchString(name) }); at >= 0 {
		return fmt.Errorf("%T: a chain cannot hold the name %q: use lower-case letters, then also digits and _ . -",
			e, names[at])
	}
	added.name = t.name

	catalog.Lock()
	defer catalog.Unlock()
	switch at := slices.IndexFunc(catalog.entries, func(other entry) bool { return other.name == added.name }); {
	case at < 0:
		catalog.entries = append(catalog.entries, added)
	case catalog.entries[at] != added:
		return fmt.Errorf("%T: the name %q is taken by %v", e, added.name, catalog.entries[at].typ)
	}
	return nil
}

// All describes every effect that a chain can name.
func All() (all []Info) {
	for _, e := range entries() {
		all = append(all, tableOf(e.create()).info())
	}
	return all
}

// Lookup describes the effect of that name, in any letter case.
func Lookup(name string) (Info, error) {
	e, err := create(name)
	if err != nil {
		return Info{}, err
	}
	return tableOf(e).info(), nil
}

// Describe describes an effect that a chain can name, with the values it has set.
func Describe(e Effect) (Info, bool) {
	t := inspect(e)
	if k, ok := e.(*keyframed); ok {
		e = k.effect
	}
	isOwn := func(known entry) bool { return known.typ == reflect.Indirect(reflect.ValueOf(e)).Type() }
	if t == nil || !slices.ContainsFunc(entries(), isOwn) {
		return Info{}, false
	}
	return t.info(), true
}

// IsCurve reports whether an effect's parameter is a curve, as [Declaration.Curve] declares. An editor can show a graph for it.
func IsCurve(e Effect, name string) bool {
	t := inspect(e)
	if t == nil {
		return false
	}
	p := t.find(name)
	return p != nil && p.valueType == &curveField.valueType
}

// inspect returns the table of any effect without changing the effect, or nil if it declares nothing.
func inspect(e Effect) *table {
	if k, ok := e.(*keyframed); ok {
		return k.table()
	}
	if own := clone(e); own != nil {
		return tableOf(own)
	}
	return nil
}

// clone copies an effect, since declaring writes to it. It returns nil for one that declares nothing.
func clone(e Effect) Declared {
	if isNil(e) {
		return nil
	}
	original := reflect.Indirect(reflect.ValueOf(e))
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	if shader, ok := copied.Interface().(interface{ cloneValues() }); ok {
		shader.cloneValues()
	}
	declared, _ := copied.Interface().(Declared)
	return declared
}

func create(name string) (Declared, error) {
	for _, e := range entries() {
		if strings.EqualFold(e.name, name) {
			return e.create(), nil
		}
	}
	return nil, unknownEffect(name)
}
