package passes

import (
	"math"
	"reflect"
	"slices"
	"sync"
)

// Mix gives the chain's effects the look that lies a share of the way from one chain to another, as an engine's
// volumes do. All three must have the same effects in the same order, and c's must be pointers, as [Parse] makes them.
// c may be from, so that several looks can be laid over a base in turn.
//
// Numbers, colours and curves are interpolated. A choice, a switch, a name or a file comes from the nearer look. Mix
// allocates nothing, and an error changes nothing. Like [Adjust], it must not run beside a builder that uses the chains.
func (c Chain) Mix(from, to Chain, weight float64) error {
	if !(weight >= 0 && weight <= 1) {
		return Invalidf("the weight of a look must be from 0 to 1, not %g", weight)
	}
	m := mixerPool.Get().(*mixer)
	defer mixerPool.Put(m)
	for i, chain := range [...]Chain{c, from, to} {
		m.effects[i] = chain.appendEffects(m.effects[i][:0])
	}
	into, a, b := m.effects[0], m.effects[1], m.effects[2]
	if len(into) != len(a) || len(a) != len(b) {
		return Invalidf("looks need the same effects, and these chains have %d, %d and %d", len(into), len(a), len(b))
	}
	for i := range into {
		if err := m.read(into[i], a[i], b[i]); err != nil {
			return err
		}
	}
	for i := range into {
		_ = m.read(into[i], a[i], b[i]) // it has passed once
		m.mix(into[i], [...]Effect{a[i], b[i]}, weight)
	}
	return nil
}

// appendEffects appends the chain's effects, through nested chains and presets.
func (c Chain) appendEffects(all []Effect) []Effect {
	for _, e := range c {
		if inner, nested := e.(Chain); nested {
			all = inner.appendEffects(all)
		} else if preset, isPreset := e.(*Preset); isPreset && preset != nil {
			for _, pass := range preset.Passes {
				all = pass.Effects.appendEffects(all)
			}
		} else {
			all = append(all, e)
		}
	}
	return all
}

// A mixer is the memory that a call of [Chain.Mix] works in.
type mixer struct {
	effects [3][]Effect
	looks   [2]table
	result  table
	edits   []edit
}

var mixerPool = sync.Pool{New: func() any { return new(mixer) }}

// read fills the tables of two looks' effects, or says why they cannot be mixed into a third.
func (m *mixer) read(into, a, b Effect) error {
	for _, e := range [...]Effect{into, a, b} {
		if k, ok := e.(*keyframed); ok {
			return Invalidf("%s has keyframes, so it cannot be in a look that is mixed", k.table().name)
		} else if _, ok := e.(Declared); !ok || isNil(e) {
			return Invalidf("%T is not a pointer to an effect that declares its parameters", e)
		}
	}
	m.result.fill(into.(Declared))
	m.looks[0].fill(a.(Declared))
	m.looks[1].fill(b.(Declared))
	sameName := func(p, q parameter) bool { return p.name == q.name && p.kind == q.kind }
	switch {
	case reflect.TypeOf(a) != reflect.TypeOf(b) || reflect.TypeOf(a) != reflect.TypeOf(into):
		return Invalidf("looks need the same effects, and these have %s, %s and %s in one place",
			m.result.name, m.looks[0].name, m.looks[1].name)
	case !slices.EqualFunc(m.looks[0].params, m.looks[1].params, sameName):
		return Invalidf("looks need the same effects, and these have a %s with other parameters", m.result.name)
	}
	return nil
}

// mix makes an effect a copy of the nearer look's, and then stores every value that can be interpolated.
func (m *mixer) mix(into Effect, looks [2]Effect, weight float64) {
	near := int(math.Round(weight))
	m.edits = m.edits[:0]
	for i := range m.looks[near].params {
		p := &m.looks[near].params[i]
		v, between := mixValues(&m.looks[0].params[i], &m.looks[1].params[i], weight)
		if between {
			m.edits = append(m.edits, edit{name: p.name, value: v, set: true})
		}
	}
	if own, ok := into.(interface{ copyFrom(Effect) }); ok {
		own.copyFrom(looks[near])
	} else {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(looks[near]).Elem())
	}
	m.result.fill(into.(Declared), m.edits...)
}

// mixValues returns a parameter's value between two looks, unless it is simply that of the nearer.
func mixValues(p, q *parameter, weight float64) (v value, between bool) {
	a, hasA := p.numbers()
	b, hasB := q.numbers()
	isSwitch := p.kind == Choice || p.valueType == &toggleField.valueType
	if !hasA || !hasB || isSwitch || a == b || weight == 0 || weight == 1 {
		return v, false
	}
	if p.valueType == &curveField.valueType && a.count != b.count {
		a, b = onSharedPoints(a, b)
	} else if a.count != b.count {
		a, b = broadcast(a, p.count), broadcast(b, p.count)
	}
	if a.count != b.count {
		return v, false
	}
	from, to := key{time: 0, color: p.kind == Colour, numbers: a.numbers()}, key{time: 1, numbers: b.numbers()}
	v = p.rounded(interpolate(from, to, weight))
	return v, p.accepts(v)
}

// numbers returns the parameter's value or its default, if that is numbers.
func (p *parameter) numbers() (value, bool) {
	switch {
	case p.kind == Text:
		return value{}, false
	case p.set:
		return p.value, true
	case p.defaultRule == "0":
		return valueOf(0), true
	}
	return p.def, p.defaultRule == ""
}

// onSharedPoints gives two curves the same x: those of both, or as many as fit, evenly spaced.
func onSharedPoints(a, b value) (sharedA, sharedB value) {
	const most = maxNumbers / 2
	var memory [2 * most]float64
	xs := memory[:0]
	for _, curve := range [...]*value{&a, &b} {
		for i := 0; i < curve.count; i += 2 {
			xs = append(xs, curve.all[i])
		}
	}
	slices.Sort(xs)
	if xs = slices.Compact(xs); len(xs) > most {
		xs = xs[:most]
		for i := range xs {
			xs[i] = float64(i) / (most - 1)
		}
	}
	sample := func(curve value) value {
		points, shared := curveField.fromValue(curve), value{count: 2 * len(xs)}
		for i, x := range xs {
			shared.all[2*i], shared.all[2*i+1] = x, points.At(x)
		}
		return shared
	}
	return sample(a), sample(b)
}
