package passes

import (
	"cmp"
	"io/fs"
	"math"
	"slices"
	"strings"
	"sync"
)

// A table is all that an effect declares, with a row for each parameter. Parsing, [Adjust],
// keyframes, hints and listings work on the rows, and write back through edits.
//
// A row holds a copy of its field's value. A pointer would move every effect to the heap on every frame.
type table struct {
	Declaration
	summary, example string
	params           []parameter
	choices          []string // backs those of the rows
	files, warnings  []string
}

// A parameter is a row of a table.
type parameter struct {
	*valueType
	name, help  string
	low, high   float64  // of each number
	choices     []string // name the values from 0 up
	def         value
	defaultRule string // if not empty, it is listed in place of def

	value value
	set   bool
	keys  string // the text of its keyframes, if it has any
}

// An edit is a new value for a parameter. The effect's Declare method stores it in the field.
type edit struct {
	name                     string
	value                    value
	set, keyed, interpolated bool       // as in [Opt]
	remainder                [4]float32 // likewise
	files                    fs.FS      // that a file is in, or nil for the disk
	err                      error      // the result, if storing it reads a file
}

// tableOf returns an effect's table, and fills in the effect's defaults.
func tableOf(e Declared) *table {
	t := new(table)
	t.fill(e)
	return t
}

// fill stores edits in an effect, and then holds what it declares. It reuses the table's memory.
func (t *table) fill(e Declared, edits ...edit) {
	*t = table{
		Declaration: Declaration{table: t, edits: append(t.edits[:0], edits...)},
		params:      t.params[:0], choices: t.choices[:0], files: t.files[:0], warnings: t.warnings[:0],
	}
	e.Declare(&t.Declaration)
}

// find returns the parameter of that name, or nil.
func (t *table) find(name string) *parameter {
	if at := slices.IndexFunc(t.params, func(p parameter) bool { return p.name == name }); at >= 0 {
		return &t.params[at]
	}
	return nil
}

func (t *table) info() Info {
	info := Info{Name: t.name, Summary: t.summary, Example: t.example, Params: []Param{}}
	for _, p := range t.params {
		listed := Param{Name: p.name, Kind: p.kind, Default: cmp.Or(p.defaultRule, p.text(p.def)), Help: p.help}
		if p.valueType != &choiceField.valueType {
			listed.Min, listed.Max = p.low, p.high
		}
		listed.IsPath = p.valueType == &fileType
		if p.set {
			listed.Value = cmp.Or(p.keys, p.text(p.value))
		}
		listed.Choices = append(listed.Choices, p.choices...)
		info.Params = append(info.Params, listed)
	}
	return info
}

// read parses and checks one value in chain text. The effect's name is for errors.
func (p *parameter) read(effect, text string) (value, error) {
	if at := slices.IndexFunc(p.choices, func(choice string) bool { return strings.EqualFold(choice, text) }); at >= 0 {
		return valueOf(at), nil
	}
	v, ok := p.parse(text)
	if !ok || !p.wellFormed(v) {
		return v, Invalidf("%s: %s must be %s, not %q", effect, p.name, p.expected(), shorten(text))
	}
	if !p.accepts(v) {
		return v, p.refuse(effect, v)
	}
	return p.rounded(v), nil
}

// text writes a value as chain text.
func (p *parameter) text(v value) string {
	if len(p.choices) > 0 && p.accepts(v) {
		return p.choices[int(v.all[0])]
	}
	return p.format(v)
}

func (p *parameter) accepts(v value) bool {
	for _, number := range v.numbers() {
		if rounded := p.round(number); !(rounded >= p.round(p.low) && rounded <= p.round(p.high)) {
			return false
		}
	}
	return p.wellFormed(v)
}

// refuse says what is wrong with a value that the parameter does not accept.
func (p *parameter) refuse(effect string, v value) error {
	if len(p.choices) > 0 || !p.wellFormed(v) {
		return Invalidf("%s: %s must be %s, not %s", effect, p.name, p.expected(), p.format(v))
	}
	return Invalidf("%s: %s must be from %g to %g, not %s", effect, p.name, p.low, p.high, p.format(p.rounded(v)))
}

func (p *parameter) expected() string {
	if len(p.choices) > 0 {
		return "one of " + strings.Join(p.choices, ", ")
	}
	return p.expects
}

var tablePool = sync.Pool{New: func() any { return new(table) }}

// Adjust sets a parameter to numbers, in place, in an effect that came from [Parse] or a preset. It
// parses and allocates nothing, so it suits every frame. The numbers are as [Param.Numbers] has
// them. The parameter's keyframes are dropped, and an error changes nothing. A rule across
// parameters is checked when the graph is next built.
func Adjust(e Effect, name string, values ...float64) error {
	if k, ok := e.(*keyframed); ok {
		return k.adjust(name, values)
	}
	own, ok := e.(Declared)
	if !ok || isNil(e) {
		return Invalidf("%T is not a pointer to an effect that declares its parameters", e)
	}
	t := tablePool.Get().(*table)
	defer tablePool.Put(t)
	t.fill(own)

	// Errors get a copy of the name, so that a caller's need not be on the heap.
	p, v := t.find(name), valueOf(values...)
	notFinite := func(number float64) bool { return !(math.Abs(number) <= math.MaxFloat32) }
	switch {
	case len(values) < 1 || len(values) > maxNumbers || slices.ContainsFunc(values, notFinite):
		return Invalidf("%s takes from 1 to %d finite numbers", strings.Clone(name), maxNumbers)
	case p == nil || p.kind == Text:
		return Invalidf("%s has no parameter %q that takes numbers", t.name, shorten(strings.Clone(name)))
	case p.kind == Choice && !p.accepts(v):
		return Invalidf("%s: %s takes one number from 0 to %g", t.name, p.name, p.high)
	case p.valid == nil && v.count != p.count:
		return Invalidf("%s: %s takes %d numbers, not %d", t.name, p.name, p.count, v.count)
	case !p.accepts(v):
		return p.refuse(t.name, v)
	}
	t.fill(own, edit{name: p.name, value: p.rounded(v), set: true})
	return nil
}

// With returns a copy of an effect that a chain can name, in which one parameter is as chain
// text gives it. The text may hold keyframes, as in "0@1..30@49". If it is empty, the parameter
// has its default. Only a file that the text names is read, or a shader whose "define" is
// set. That takes all of the shader's macros, a line each.
func With(e Effect, name, text string) (Effect, error) {
	var tracks []*track
	if k, ok := e.(*keyframed); ok {
		e, tracks = k.effect, withoutTrack(slices.Clone(k.tracks), name)
	}
	own := clone(e)
	if own == nil {
		return nil, Invalidf("%T declares no parameters", e)
	}
	b := effectBuilder{effect: own, table: tableOf(own), tracks: tracks}
	if text == "" && b.find(name) != nil {
		b.fill(own, edit{name: name})
		if err := b.edits[0].err; err != nil {
			return nil, err
		}
	} else if err := b.set(name, text); err != nil {
		return nil, err
	}
	return b.finish()
}
