package passes

import (
	"image"
	"io/fs"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// A Declared effect lists its parameters in one place. Their checks, defaults, chain text,
// keyframes and listings all come from that. The method is on a pointer to a struct:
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

// A Declaration receives an effect's parameters, whose names are in lower case.
// Its zero value checks each one and fills in its default, without allocating.
type Declaration struct {
	name    string
	preRoll PreRoll
	err     error // the first

	edits []edit // to store in the effect's fields
	table *table // to fill, if not nil
}

// OK reports whether the effect can be added to g, and fails g if a parameter is wrong.
func (d *Declaration) OK(g *compute.Graph) bool {
	if d.err != nil {
		g.Fail(d.err)
	}
	return g.Err() == nil
}

// Effect comes first. It gives the name that chains use, and an example in chain text.
func (d *Declaration) Effect(name, summary, example string) {
	d.name = name
	if d.table != nil {
		d.table.summary, d.table.example = summary, example
	}
}

// The methods that declare a parameter must not be inlined. In another package, the compiler has no
// escape analysis for the generic call inside them, and would move the effect to the heap on every frame.

// Number declares a parameter with its default and its range.
//
//go:noinline
func (d *Declaration) Number(o *Opt[float64], name string, def, low, high float64, help string) {
	numberField.declare(d, o, def, parameter{name: name, low: low, high: high, help: help})
}

// Integer declares a whole number.
//
//go:noinline
func (d *Declaration) Integer(o *Opt[int], name string, def, low, high int, help string) {
	integerField.declare(d, o, def, parameter{name: name, low: float64(low), high: float64(high), help: help})
}

// Vector declares three numbers, each in the range.
//
//go:noinline
func (d *Declaration) Vector(o *Opt[mgl32.Vec3], name string, def mgl32.Vec3, low, high float64, help string) {
	vectorField.declare(d, o, def, parameter{name: name, low: low, high: high, help: help})
}

// Channels declares a vector for which chain text may give one number, meaning all three.
//
//go:noinline
func (d *Declaration) Channels(o *Opt[mgl32.Vec3], name string, def mgl32.Vec3, low, high float64, help string) {
	channelsField.declare(d, o, def, parameter{name: name, low: low, high: high, help: help})
}

// Color declares a straight sRGB colour.
//
//go:noinline
func (d *Declaration) Color(o *Opt[mgl32.Vec4], name string, def mgl32.Vec4, help string) {
	colorField.declare(d, o, def, parameter{name: name, high: 1, help: help})
}

// Point declares two whole numbers, each in the range. Their default is 0.
//
//go:noinline
func (d *Declaration) Point(o *Opt[image.Point], name string, low, high int, help string) {
	pointField.declare(d, o, image.Point{}, parameter{name: name, low: float64(low), high: float64(high), help: help})
}

// Rect declares x, y, width and height in whole pixels, each in the range. Its default is empty.
//
//go:noinline
func (d *Declaration) Rect(o *Opt[image.Rectangle], name string, low, high int, help string) {
	rectField.declare(d, o, image.Rectangle{}, parameter{name: name, low: float64(low), high: float64(high), help: help})
}

// SubpixelRect is [Declaration.Rect] with fractions.
//
//go:noinline
func (d *Declaration) SubpixelRect(o *Opt[mgl32.Vec4], name string, low, high float64, help string) {
	subpixelRectField.declare(d, o, mgl32.Vec4{}, parameter{name: name, low: low, high: high, help: help})
}

// Curve declares the control points of a curve. Its default is the line from (0, 0) to (1, 1).
//
//go:noinline
func (d *Declaration) Curve(o *Opt[Points], name, help string) {
	curveField.declare(d, o, PointsOf(0, 0, 1, 1), parameter{name: name, high: 1, help: help})
}

// Word declares a name, such as that of an input. A chain gives it in lower case.
//
//go:noinline
func (d *Declaration) Word(o *Opt[string], name, def, help string) {
	wordField.declare(d, o, def, parameter{name: name, help: help})
}

// Toggle declares a parameter that is off unless given. Its name alone turns it on.
//
//go:noinline
func (d *Declaration) Toggle(v *bool, name, help string) {
	o := Opt[bool]{value: *v, set: *v}
	toggleField.declare(d, &o, false, parameter{name: name, high: 1, help: help})
	*v = o.value
}

// Choose declares one of a list of names. The first, being zero, is the default.
func Choose[T ~uint8](d *Declaration, v *T, name string, names []string, help string) {
	o := Opt[T]{value: *v, set: *v != 0}
	ChooseOpt(d, &o, name, 0, names, help)
	*v = o.value
}

// ChooseOpt is [Choose] with any default, for an effect that must know whether the choice was given.
func ChooseOpt[T ~uint8](d *Declaration, o *Opt[T], name string, def T, names []string, help string) {
	index := Opt[int]{value: int(o.value), set: o.set}
	choiceField.declare(d, &index, int(def), parameter{name: name, high: float64(len(names) - 1), help: help}, names...)
	*o = Opt[T]{value: T(index.value), set: index.set}
}

// A Stored value has been read from a file.
type Stored interface {
	comparable
	// Path is the file's name.
	Path() string
}

// File declares the parameter "file", which must be given, and reads the file that it names.
func File[T Stored](d *Declaration, v *T, read func(path string) (T, error), help string) {
	FileFS(d, v, func(_ fs.FS, path string) (T, error) { return read(path) }, help)
}

// FileFS is [File] for a file that may be in memory. read gets the file system of [ParseFS], or nil for the disk.
func FileFS[T Stored](d *Declaration, v *T, read func(files fs.FS, path string) (T, error), help string) {
	if e := d.editOf(fileParam); e != nil && e.set {
		*v, e.err = read(e.files, e.value.text)
	}
	var none T
	p := parameter{valueType: &fileType, name: fileParam, help: help, defaultRule: "none", set: *v != none}
	d.Require(p.set, "name the file to use")
	if p.set && d.table != nil {
		p.value.text = (*v).Path()
		d.Reads(p.value.text)
	}
	d.add(p, nil)
}

const fileParam = "file"

// Derived gives, for listings, the rule that the last parameter's default follows.
func (d *Declaration) Derived(rule string) {
	if d.table != nil && len(d.table.params) > 0 {
		d.table.params[len(d.table.params)-1].defaultRule = rule
	}
}

// Require states a rule across parameters. It is enforced once all of them have their values.
func (d *Declaration) Require(holds bool, rule string) {
	if !holds && d.err == nil {
		d.err = Invalidf("%s: %s", d.name, rule)
	}
}

// WholeRun is the lead-in of an effect that never forgets a frame.
const WholeRun = math.MaxInt32

// LeadIn states how many earlier frames the effect's result depends on. See [Chain.PreRoll].
func (d *Declaration) LeadIn(frames int) { d.preRoll.Frames = min(max(frames, 0), WholeRun) }

// LeadInSeconds is [Declaration.LeadIn] for an effect whose history fades with time, not with frames.
func (d *Declaration) LeadInSeconds(seconds float64) { d.preRoll.Seconds = max(seconds, 0) }

// Reads names files that the effect was read from, besides that of [File]. See [Chain.Files].
func (d *Declaration) Reads(paths ...string) {
	if d.table != nil {
		d.table.files = append(d.table.files, paths...)
	}
}

// Warn reports warnings about an effect that still runs. See [Chain.Warnings].
func (d *Declaration) Warn(messages ...string) {
	if d.table != nil {
		d.table.warnings = append(d.table.warnings, messages...)
	}
}

// declare stores any edit in a field, fills in its default, and adds its row.
func (f *field[T]) declare(d *Declaration, o *Opt[T], def T, p parameter, choices ...string) {
	if e := d.editOf(p.name); e != nil {
		*o = Opt[T]{value: f.fromValue(e.value), set: e.set, keyed: e.keyed, interpolated: e.interpolated, remainder: e.remainder}
	}
	if !o.set {
		o.value = def
	}
	if o.set || d.table != nil {
		p.valueType, p.def, p.value, p.set = &f.valueType, f.toValue(def), f.toValue(o.value), o.set
		d.add(p, choices)
	}
}

func (d *Declaration) editOf(name string) *edit {
	for i := range d.edits {
		if d.edits[i].name == name {
			return &d.edits[i]
		}
	}
	return nil
}

// add checks a row, and appends it to any table. The choices come separately and are only
// ever copied, so that a slice literal in a Declare method stays on the stack.
func (d *Declaration) add(p parameter, choices []string) {
	if p.set && d.err == nil && !p.accepts(p.value) {
		p.choices = slices.Clone(choices)
		d.err = p.refuse(d.name, p.value)
	}
	if t := d.table; t != nil {
		t.choices = append(t.choices, choices...)
		p.choices = t.choices[len(t.choices)-len(choices):]
		t.params = append(t.params, p)
	}
}
