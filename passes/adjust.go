package passes

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
)

// An adjustment is one call of [Adjust].
type adjustment struct {
	d       Declaration
	name    string
	given   []float64
	refusal error
}

var adjustments = sync.Pool{New: func() any { return new(adjustment) }}

// Adjust gives a parameter numbers, in place, in an effect that came from [Parse] or a preset. It
// parses and allocates nothing, so it suits every frame. The numbers are as [Param.Numbers] has
// them. Any keys are dropped, and an error changes nothing. A rule across parameters is checked
// when the graph is next built.
func Adjust(e Effect, name string, values ...float64) error {
	k, _ := e.(*keyed)
	if k != nil {
		e = k.effect
	}
	own, ok := e.(Declared)
	switch {
	case !ok || isNil(e):
		return invalidf("%T is no pointer to an effect that declares its parameters", e)
	case len(values) < 1 || len(values) > 2*mostPoints || slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat32) }):
		return invalidf("%s takes from 1 to %d finite numbers", strings.Clone(name), 2*mostPoints)
	}
	a := adjustments.Get().(*adjustment)
	defer adjustments.Put(a)
	*a = adjustment{d: Declaration{adjusting: a}, name: name, given: append(a.given[:0], values...)}
	own.Declare(&a.d)
	a.name = ""
	if !a.d.assigned {
		return invalidf("%s has no parameter %q that takes numbers", a.d.name, shorten(strings.Clone(name)))
	}
	if a.refusal == nil && k != nil {
		k.tracks = slices.DeleteFunc(k.tracks, func(t *track) bool { return t.name == name })
	}
	return a.refusal
}

// adjusts reports whether the parameter is the one that [Adjust] was given.
func (d *Declaration) adjusts(name string) bool {
	is := d.adjusting != nil && d.adjusting.name == name
	d.assigned = d.assigned || is
	return is
}

func (t *valueType[T]) adjust(d *Declaration, o *Opt[T], name string, low, high float64) {
	switch v := t.join(numbersOf(d.adjusting.given...)); {
	case t.split(v).count != len(d.adjusting.given):
		d.adjusting.refusal = invalidf("%s: %s takes %d numbers, not %d", d.name, name, t.split(v).count, len(d.adjusting.given))
	case !t.within(v, low, high):
		d.adjusting.refusal = invalidf("%s: %s must be from %g to %g, not %s", d.name, name, low, high, t.format(v))
	default:
		*o = Set(v)
	}
}

// Numbers returns the parameter's value, or else its default: a colour as red, green, blue and alpha
// from 0 to 1, and a choice as its index. It returns none for a name, a rule or keys.
func (p Param) Numbers() (all []float64) {
	text := cmp.Or(p.Value, p.Default)
	if c, ok := parseColor(text); ok && p.Kind == Colour {
		return []float64{float64(c[0]), float64(c[1]), float64(c[2]), float64(c[3])}
	} else if at := slices.Index(p.Choices, text); at >= 0 {
		return []float64{float64(at)}
	}
	for part := range strings.SplitSeq(text, "/") {
		v, ok := parseNumber(part)
		all = append(all, v)
		if !ok || p.Kind == Text {
			return nil
		}
	}
	return all
}
