package passes

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// A valueType reads and writes one type of parameter.
type valueType[T comparable] struct {
	kind    Kind
	expects string
	parse   func(string) (T, bool)
	format  func(T) string
	within  func(v T, low, high float64) bool

	// These are for a type that takes keys.
	split func(T) numbers
	join  func(numbers) T
}

// assign reads the declaration's text, which may hold keys. Their parameter gets the last one's value.
func (t *valueType[T]) assign(d *Declaration, name string, low, high float64) (o Opt[T]) {
	read := func(text string) {
		v, ok := t.parse(text)
		o = Set(v)
		if !ok {
			d.err = invalidf("%s: %s must be %s, not %q", d.name, name, t.expects, shorten(text))
		}
	}
	d.assigned = true
	switch {
	case d.clears:
	case t.split != nil && strings.Contains(d.text, "@"):
		d.parseTrack(name, func(text string) numbers {
			read(text)
			t.check(d, o.value, name, low, high)
			return t.split(o.value)
		})
	default:
		read(d.text)
	}
	return o
}

func (t *valueType[T]) check(d *Declaration, v T, name string, low, high float64) {
	if !t.within(v, low, high) && d.err == nil {
		d.err = invalidf("%s: %s must be from %g to %g, not %s", d.name, name, low, high, t.format(v))
	}
}

func parameter[T comparable](d *Declaration, t *valueType[T], o *Opt[T], name string, def T, low, high float64, help string) {
	keys := d.trackOf(name)
	switch {
	case d.key == name:
		*o = t.assign(d, name, low, high)
	case t.join != nil && d.adjusts(name):
		t.adjust(d, o, name, low, high)
	case keys != nil:
		*o = Opt[T]{value: t.join(keys.at(d.moment)), set: true, keyed: true, interpolated: keys.interpolates(d.moment)}
	}
	if o.set {
		t.check(d, o.value, name, low, high)
	} else {
		o.value = def
	}
	if d.found != nil {
		p := Param{Name: name, Kind: t.kind, Default: t.format(def), Min: low, Max: high, Help: help}
		if keys != nil {
			p.Value = keys.text
		} else if o.set {
			p.Value = t.format(o.value)
		}
		d.found.Params = append(d.found.Params, p)
	}
}

// Number declares a parameter with its default and its range.
func (d *Declaration) Number(o *Opt[float64], name string, def, low, high float64, help string) {
	parameter(d, &numberType, o, name, def, low, high, help)
}

// Integer declares a whole number.
func (d *Declaration) Integer(o *Opt[int], name string, def, low, high int, help string) {
	parameter(d, &integerType, o, name, def, float64(low), float64(high), help)
}

// Vector declares three numbers, each in the range.
func (d *Declaration) Vector(o *Opt[mgl32.Vec3], name string, def mgl32.Vec3, low, high float64, help string) {
	parameter(d, &vectorType, o, name, def, low, high, help)
}

// Color declares a straight sRGB colour.
func (d *Declaration) Color(o *Opt[mgl32.Vec4], name string, def mgl32.Vec4, help string) {
	parameter(d, &colorType, o, name, def, 0, 1, help)
}

// Derived says that the last parameter's default follows from something else.
func (d *Declaration) Derived(rule string) {
	if d.found != nil && len(d.found.Params) > 0 {
		d.found.Params[len(d.found.Params)-1].Default = rule
	}
}

// Choose declares one of a list of names. The first, being zero, is the default.
func Choose[T ~uint8](d *Declaration, v *T, name string, names []string, help string) {
	switch {
	case d.key == name && d.clears:
		*v, d.assigned = 0, true
	case d.key == name:
		*v, d.assigned = T(slices.Index(names, strings.ToLower(d.text))), true
	case d.adjusts(name):
		if at := d.adjusting.given[0]; len(d.adjusting.given) == 1 && at >= 0 && at < float64(len(names)) {
			*v = T(at)
		} else {
			d.adjusting.refusal = invalidf("%s: %s takes one number from 0 to %d", d.name, name, len(names)-1)
		}
	}
	if int(*v) >= len(names) {
		given := strconv.Itoa(int(*v))
		if d.key == name {
			given = strconv.Quote(shorten(d.text))
		}
		d.err = invalidf("%s: %s must be one of %s, not %s", d.name, name, strings.Join(names, ", "), given)
		return
	}
	if d.found != nil {
		p := Param{Name: name, Kind: Choice, Default: names[0], Choices: slices.Clone(names), Help: help}
		if *v != 0 {
			p.Value = names[*v]
		}
		d.found.Params = append(d.found.Params, p)
	}
}

// chooseOpt is Choose for a choice that has a meaning when it is left out.
func chooseOpt[T ~uint8](d *Declaration, o *Opt[T], name string, def T, names []string, help string) {
	Choose(d, &o.value, name, names, help)
	if d.key == name {
		o.set = !d.clears
	} else if d.adjusts(name) && d.adjusting.refusal == nil {
		o.set = true
	}
	if !o.set {
		o.value = def
	}
	if d.found != nil && int(o.value) < len(names) {
		p := &d.found.Params[len(d.found.Params)-1]
		p.Default, p.Value = names[def], ""
		if o.set {
			p.Value = names[o.value]
		}
	}
}

// Word declares a name, such as that of an input. A chain gives it in lower case.
func (d *Declaration) Word(o *Opt[string], name, def, help string) {
	parameter(d, &wordType, o, name, def, 0, 0, help)
}

// Toggle declares a parameter that is off unless given. Its name alone turns it on.
func (d *Declaration) Toggle(v *bool, name, help string) {
	o := Opt[int]{value: int(flag(*v)), set: *v}
	parameter(d, &toggleType, &o, name, 0, 0, 1, help)
	*v = o.value == 1
	if d.found != nil {
		d.found.toggles = append(d.found.toggles, name)
	}
}

// A Stored value has been read from a file.
type Stored interface {
	comparable
	// Path is the file's name.
	Path() string
}

// File declares the parameter "file", which must be given, and reads the file that it names.
func File[T Stored](d *Declaration, v *T, read func(path string) (T, error), help string) {
	var none T
	if d.key == "file" {
		path := d.text
		if !filepath.IsAbs(path) {
			path = filepath.Join(d.folder, path)
		}
		d.assigned = true
		if d.text != "" {
			*v, d.err = read(path)
		}
	}
	d.Require(*v != none, "name the file to use")
	if d.found != nil {
		p := Param{Name: "file", Kind: Text, Default: "none", Help: help}
		if *v != none {
			p.Value = (*v).Path()
			d.Reads(p.Value)
		}
		d.found.Params = append(d.found.Params, p)
	}
}
