package passes

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// A declaration is walked over an effect's parameters by its declare method, the
// one place that lists them. It checks each and fills in its default; on the way
// it can describe them all, or assign one from text.
type declaration struct {
	name string
	info *Info // if describing

	key, text string // if assigning
	assigned  bool
	folder    string // that a relative path starts from

	err error
}

// ok reports whether an effect that was just declared can be added to g.
func (d *declaration) ok(g *compute.Graph) bool {
	if d.err != nil {
		g.Fail(d.err)
	}
	return g.Err() == nil
}

func (d *declaration) effect(name, summary, example string) {
	d.name = name
	if d.info != nil {
		d.info.Name, d.info.Summary, d.info.Example = name, summary, example
	}
}

// require states a rule across parameters, which holds once all are assigned.
func (d *declaration) require(holds bool, rule string) {
	if !holds && d.key == "" && d.err == nil {
		d.err = invalidf("%s: %s", d.name, rule)
	}
}

// A valueType reads and writes one type of parameter.
type valueType[T comparable] struct {
	kind    Kind
	expects string
	parse   func(string) (T, bool)
	format  func(T) string
	within  func(v T, low, high float64) bool
}

func parameter[T comparable](d *declaration, t *valueType[T], o *Opt[T], name string, def T, low, high float64, help string) {
	if d.key == name {
		v, ok := t.parse(d.text)
		if *o, d.assigned = Set(v), true; !ok {
			d.err = invalidf("%s: %s must be %s, not %q", d.name, name, t.expects, shorten(d.text))
		}
	}
	if !o.set {
		o.value = def
	} else if !t.within(o.value, low, high) && d.err == nil {
		d.err = invalidf("%s: %s must be from %g to %g, not %s", d.name, name, low, high, t.format(o.value))
	}
	if d.info != nil {
		p := Param{Name: name, Kind: t.kind, Default: t.format(def), Min: low, Max: high, Help: help}
		if o.set {
			p.Value = t.format(o.value)
		}
		d.info.Params = append(d.info.Params, p)
	}
}

func (d *declaration) number(o *Opt[float64], name string, def, low, high float64, help string) {
	parameter(d, &numberType, o, name, def, low, high, help)
}

func (d *declaration) integer(o *Opt[int], name string, def, low, high int, help string) {
	parameter(d, &integerType, o, name, def, float64(low), float64(high), help)
}

func (d *declaration) vector(o *Opt[mgl32.Vec3], name string, def mgl32.Vec3, low, high float64, help string) {
	parameter(d, &vectorType, o, name, def, low, high, help)
}

func (d *declaration) color(o *Opt[mgl32.Vec4], name string, def mgl32.Vec4, help string) {
	parameter(d, &colorType, o, name, def, 0, 1, help)
}

// derived says that the last parameter's default follows from something else.
func (d *declaration) derived(rule string) {
	if d.info != nil {
		d.info.Params[len(d.info.Params)-1].Default = rule
	}
}

// choice declares one of a list of names. The first, being zero, is the default.
func choice[T ~uint8](d *declaration, v *T, name string, names []string, help string) {
	if d.key == name {
		*v, d.assigned = T(slices.Index(names, strings.ToLower(d.text))), true
	}
	if int(*v) >= len(names) {
		given := strconv.Itoa(int(*v))
		if d.key == name {
			given = strconv.Quote(shorten(d.text))
		}
		d.err = invalidf("%s: %s must be one of %s, not %s", d.name, name, strings.Join(names, ", "), given)
		return
	}
	if d.info != nil {
		p := Param{Name: name, Kind: Choice, Default: names[0], Choices: slices.Clone(names), Help: help}
		if *v != 0 {
			p.Value = names[*v]
		}
		d.info.Params = append(d.info.Params, p)
	}
}

func (d *declaration) word(o *Opt[string], name, def, help string) {
	parameter(d, &wordType, o, name, def, 0, 0, help)
}

// toggle declares a parameter that is off unless given.
func (d *declaration) toggle(v *bool, name, help string) {
	o := Opt[int]{int(flag(*v)), *v}
	parameter(d, &toggleType, &o, name, 0, 0, 1, help)
	*v = o.value == 1
}

// A stored value has been read from a file.
type stored interface {
	comparable
	// Path is the file's name.
	Path() string
}

// file declares a parameter that must be given, and reads the file that it names.
func file[T stored](d *declaration, v *T, read func(path string) (T, error), help string) {
	var none T
	if d.key == "file" {
		path := d.text
		if !filepath.IsAbs(path) {
			path = filepath.Join(d.folder, path)
		}
		if d.assigned = true; d.text != "" {
			*v, d.err = read(path)
		}
	}
	d.require(*v != none, "name the file to use")
	if d.info != nil {
		p := Param{Name: "file", Kind: Text, Default: "none", Help: help}
		if *v != none {
			p.Value = (*v).Path()
		}
		d.info.Params = append(d.info.Params, p)
	}
}
