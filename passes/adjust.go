package passes

import (
	"math"
	"slices"
	"strings"
	"sync"
)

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
		return Invalidf("%T is no pointer to an effect that declares its parameters", e)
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
// has its default. Only a file that the text names is read.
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
	} else if err := b.set(name, text); err != nil {
		return nil, err
	}
	return b.finish()
}
