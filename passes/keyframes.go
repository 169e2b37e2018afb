package passes

import (
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vkfx/vkfx/compute"
)

// numbers are a value's components, which keys mix.
type numbers struct {
	count int
	all   [2 * mostPoints]float64
}

func numbersOf[N int | float32 | float64](values ...N) numbers {
	n := numbers{count: len(values)}
	for i, v := range values[:min(len(values), len(n.all))] {
		n.all[i] = float64(v)
	}
	return n
}

// whole rounds a component, with halves going up.
func (n *numbers) whole(i int) int { return int(math.Floor(n.all[i] + 0.5 + 1e-9)) }

func (n *numbers) fill(vector []float32) {
	for i := range vector {
		vector[i] = float32(n.all[i])
	}
}

// A track is one parameter's keys.
type track struct {
	name, text string
	seconds    bool
	keys       []key
}

type key struct {
	at    float64
	eased bool // the span after it
	color bool // whether it was written as a colour, and has an alpha
	numbers
}

var firstKey = regexp.MustCompile(`^([^@]*)@\s*(-?(?:\d+(?:\.\d+)?|\.\d+))([sS]?)\s*(\.\.|~|$)`)

// parseTrack reads keys such as 0@1..30@49. value reads and checks one value, or says why not in d.
func (d *Declaration) parseTrack(name string, value func(text string) numbers) {
	t := &track{name: name, text: d.text}
	wrong := func(why string) {
		if d.err == nil {
			d.err = invalidf("%s: the keys of %s %s", d.name, name, why)
		}
	}
	for rest, more := d.text, true; more && d.err == nil; {
		found := firstKey.FindStringSubmatch(rest)
		if found == nil {
			wrong("are written as 0@1..30@49 for frames, or 0@0s~1@1.5s for seconds, not " + strconv.Quote(shorten(t.text)))
			break
		}
		at, _ := strconv.ParseFloat(found[2], 64) // too many digits give infinity
		text, n := strings.TrimSpace(found[1]), len(t.keys)
		k := key{at: at, eased: found[4] == "~", numbers: value(text)}
		_, isColor := parseColor(text)
		k.color = isColor && k.count == 4
		switch seconds := found[3] != ""; {
		case n > 0 && seconds != t.seconds:
			wrong("must be all frames or all seconds")
		case math.Abs(at) > 1e9 || !seconds && at != math.Trunc(at):
			wrong("need whole frames, or an s after seconds, up to a billion")
		case n > 0 && at <= t.keys[n-1].at:
			wrong("must rise in time")
		case n > 0 && k.count != t.keys[0].count:
			wrong("must each have as many numbers")
		default:
			t.seconds, t.keys = seconds, append(t.keys, k)
		}
		rest, more = rest[len(found[0]):], found[4] != ""
	}
	d.assigned, d.parsed = true, t
}

// A moment is a frame's number and its time.
type moment struct{ frame, seconds float64 }

// timeOf is a moment in the unit of the keys.
func (t *track) timeOf(m moment) float64 {
	if t.seconds {
		return m.seconds
	}
	return m.frame
}

// interpolates reports whether a moment lies between two keys, and on neither.
func (t *track) interpolates(m moment) bool {
	now := t.timeOf(m)
	onKey := slices.ContainsFunc(t.keys, func(k key) bool { return k.at == now })
	return !onKey && now > t.keys[0].at && now < t.keys[len(t.keys)-1].at
}

// at mixes the two keys round a moment, and holds the first and the last.
func (t *track) at(m moment) numbers {
	now, next := t.timeOf(m), len(t.keys)-1
	for next > 0 && t.keys[next-1].at > now {
		next--
	}
	if next == 0 || now >= t.keys[next].at {
		return t.keys[next].numbers
	}
	a, b := &t.keys[next-1], &t.keys[next]
	share, mixed := (now-a.at)/(b.at-a.at), a.numbers
	if a.eased {
		share *= share * (3 - 2*share)
	}
	for i := range mixed.count {
		mixed.all[i] = mix(a.all[i], b.all[i], share)
	}
	// Colours mix premultiplied, as in CSS, so that a transparent key's hidden colour never shows.
	// That is a straight mix in which each key weighs as much as its alpha.
	if alpha := mixed.all[3]; (a.color || b.color) && alpha > 0 {
		for i := range 3 {
			mixed.all[i] = mix(a.all[i], b.all[i], share*b.all[3]/alpha)
		}
	}
	return mixed
}

// mix never leaves the span from a to b, which rounding alone could.
func mix(a, b, share float64) float64 { return min(max(a+(b-a)*share, min(a, b)), max(a, b)) }

// trackOf returns a parameter's keys, or nil.
func (d *Declaration) trackOf(name string) *track {
	if d.keyed == nil {
		return nil
	}
	for _, t := range d.keyed.tracks {
		if t.name == name {
			return t
		}
	}
	return nil
}

// A keyed effect has parameters that change with the graph's clock. Each frame, a copy of
// the effect is given that frame's values, so the effect itself knows nothing of keys.
type keyed struct {
	effect Declared
	tracks []*track
	spare  sync.Pool // of *instant
}

type instant struct {
	Declared
	d Declaration
}

// resolve returns the effect at a moment. It is good until it is put back among the spares.
func (k *keyed) resolve(m moment) *instant {
	now, ok := k.spare.Get().(*instant)
	if !ok {
		now = &instant{Declared: clone(k.effect)}
	}
	reflect.ValueOf(now.Declared).Elem().Set(reflect.ValueOf(k.effect).Elem())
	now.d = Declaration{keyed: k, moment: m}
	now.Declare(&now.d)
	return now
}

func momentOf(g *compute.Graph) moment {
	c := g.Clock()
	return moment{float64(c.Frame + 1 + c.Offset), c.Seconds}
}

// Add implements [Effect].
func (k *keyed) Add(g *compute.Graph, img compute.Image) compute.Image {
	now := k.resolve(momentOf(g))
	defer k.spare.Put(now)
	return now.Add(g, img).CancelUnpremultiply()
}

// describe gives the longest lead-in of any key, and the first rule that any breaks.
func (k *keyed) describe() (found findings, err error) {
	found = surveyWith(clone(k.effect), k)
	for _, t := range k.tracks {
		for _, key := range t.keys {
			now := k.resolve(moment{key.at, key.at})
			found.leadIn = Settling{max(found.leadIn.Frames, now.d.leadIn.Frames), max(found.leadIn.Seconds, now.d.leadIn.Seconds)}
			if err == nil {
				err = now.d.err
			}
		}
	}
	return found, err
}

// With returns a copy of an effect that a chain can name, in which one parameter is as chain
// text gives it. The text may hold keys, as in "0@1..30@49", and if it is empty, the parameter
// has its default. No file but one that it names is read again.
func With(e Effect, name, text string) (Effect, error) {
	var tracks []*track
	if k, ok := e.(*keyed); ok {
		e, tracks = k.effect, slices.DeleteFunc(slices.Clone(k.tracks), func(t *track) bool { return t.name == name })
	}
	own := clone(e)
	if own == nil {
		return nil, invalidf("%T declares no parameters", e)
	}
	if s, ok := own.(*Shader); ok {
		s.Values = maps.Clone(s.Values)
		for field, values := range s.Values {
			s.Values[field] = slices.Clone(values) // [Adjust] writes in them
		}
	}
	t, err := assign(own, Declaration{key: name, text: text, clears: text == ""})
	if err != nil {
		return nil, err
	}
	return finish(own, append(tracks, t))
}

// finish checks an effect whose parameters have all been assigned. Tracks may be nil.
func finish(e Declared, tracks []*track) (Effect, error) {
	if tracks = slices.DeleteFunc(tracks, func(t *track) bool { return t == nil }); len(tracks) == 0 {
		var d Declaration
		e.Declare(&d)
		return e, d.err
	}
	k := &keyed{effect: e, tracks: tracks}
	_, err := k.describe()
	return k, err
}
