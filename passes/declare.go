package passes

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// A Declared effect lists its parameters in one place, from which come their checks,
// their defaults, chain text and listings. The method is on a pointer to a struct:
//
//	func (e *Fade) Declare(d *passes.Declaration) {
//		d.Effect("fade", "Fades to black.", "fade=0.3")
//		d.Number(&e.Amount, "amount", 0.5, 0, 1, "1 is black")
//	}
//
//	func (e Fade) Add(g *compute.Graph, img compute.Image) compute.Image {
//		var d passes.Declaration
//		if e.Declare(&d); !d.OK(g) {
//			return img
//		}
//		return g.Node("fade", fade).Set("amount", e.Amount.Value()).Map(img, compute.KeepsAlpha)
//	}
type Declared interface {
	Effect
	Declare(*Declaration)
}

// A Declaration is walked over an effect's parameters, whose names are in lower case.
// Its zero value checks each and fills in its default.
type Declaration struct {
	name   string
	leadIn int
	found  *findings // if describing

	key, text string // if assigning
	assigned  bool
	folder    string // that a relative path starts from

	err error
}

// findings are what describing an effect gathers.
type findings struct {
	Info
	toggles, files, warnings []string
	leadIn                   int
}

// survey describes an effect, and fills in its defaults.
func survey(e Declared) findings {
	found := findings{Info: Info{Params: []Param{}}}
	d := Declaration{found: &found}
	if e.Declare(&d); d.err == nil {
		found.leadIn = d.leadIn
	}
	return found
}

// OK reports whether the effect can be added to g, and fails g if a parameter is wrong.
func (d *Declaration) OK(g *compute.Graph) bool {
	if d.err != nil {
		g.Fail(d.err)
	}
	return g.Err() == nil
}

// Effect comes first, with the name that chains use and an example in chain text.
func (d *Declaration) Effect(name, summary, example string) {
	d.name = name
	if d.found != nil {
		d.found.Name, d.found.Summary, d.found.Example = name, summary, example
	}
}

// Require states a rule across parameters, which holds once all are assigned.
func (d *Declaration) Require(holds bool, rule string) {
	if !holds && d.key == "" && d.err == nil {
		d.err = invalidf("%s: %s", d.name, rule)
	}
}

// WholeRun is the lead-in of an effect that never forgets a frame.
const WholeRun = math.MaxInt32

// LeadIn states how many earlier frames the effect's result depends on. See [Chain.LeadIn].
func (d *Declaration) LeadIn(frames int) { d.leadIn = min(max(frames, 0), WholeRun) }

// Reads names files that the effect was read from, besides that of [File]. See [Chain.Files].
func (d *Declaration) Reads(paths ...string) {
	if d.found != nil {
		d.found.files = append(d.found.files, paths...)
	}
}

// Warn states what is doubtful about the effect, though it runs. See [Chain.Warnings].
func (d *Declaration) Warn(messages ...string) {
	if d.found != nil {
		d.found.warnings = append(d.found.warnings, messages...)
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

func parameter[T comparable](d *Declaration, t *valueType[T], o *Opt[T], name string, def T, low, high float64, help string) {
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
	if d.found != nil {
		p := Param{Name: name, Kind: t.kind, Default: t.format(def), Min: low, Max: high, Help: help}
		if o.set {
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
	if d.found != nil {
		p := Param{Name: name, Kind: Choice, Default: names[0], Choices: slices.Clone(names), Help: help}
		if *v != 0 {
			p.Value = names[*v]
		}
		d.found.Params = append(d.found.Params, p)
	}
}

// Word declares a name, such as that of an input. A chain gives it in lower case.
func (d *Declaration) Word(o *Opt[string], name, def, help string) {
	parameter(d, &wordType, o, name, def, 0, 0, help)
}

// Toggle declares a parameter that is off unless given. Its name alone turns it on.
func (d *Declaration) Toggle(v *bool, name, help string) {
	o := Opt[int]{int(flag(*v)), *v}
	parameter(d, &toggleType, &o, name, 0, 0, 1, help)
	if *v = o.value == 1; d.found != nil {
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
		if d.assigned = true; d.text != "" {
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
