package passes

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vkfx/vkfx/compute"
)

// A track is one parameter's keyframes. It never changes.
type track struct {
	*valueType
	name, text string
	inSeconds  bool  // else in frames
	keys       []key // by rising time
}

type key struct {
	time    float64
	eased   bool // whether the span after it is
	color   bool // whether it was written as a colour, and has an alpha
	numbers []float64
}

// keyTime matches what follows an @: a time, its unit, and the separator from the next key.
var keyTime = regexp.MustCompile(`^\s*(-?(?:\d+(?:\.\d+)?|\.\d+))([sS]?)\s*(\.\.|~|$)`)

// parseTrack reads keyframes such as 0@1..30@49. The effect's name is for errors.
func parseTrack(effect string, p *parameter, text string) (*track, error) {
	wrong := func(why string) error { return Invalidf("%s: the keys of %s %s", effect, p.name, why) }
	parts := strings.Split(text, "@")
	t := &track{valueType: p.valueType, name: p.name, text: text, keys: make([]key, 0, len(parts)-1)}
	valueText := strings.TrimSpace(parts[0])
	for i, part := range parts[1:] {
		found := keyTime.FindStringSubmatch(part)
		if isLast := i == len(parts)-2; found == nil || isLast != (found[3] == "") {
			return nil, wrong("are written as 0@1..30@49 for frames, or 0@0s~1@1.5s for seconds, not " +
				strconv.Quote(shorten(text)))
		}
		v, err := p.read(effect, valueText)
		if err != nil {
			return nil, err
		}
		v = broadcast(v, p.count)
		_, isColor := parseColor(valueText)
		time, _ := strconv.ParseFloat(found[1], 64) // too many digits give infinity
		inSeconds := found[2] != ""
		switch {
		case i > 0 && inSeconds != t.inSeconds:
			return nil, wrong("must be all frames or all seconds")
		case math.Abs(time) > 1e9 || !inSeconds && time != math.Trunc(time):
			return nil, wrong("need whole frames, or an s after seconds, up to a billion")
		case i > 0 && time <= t.keys[i-1].time:
			return nil, wrong("must rise in time")
		case i > 0 && v.count != len(t.keys[0].numbers):
			return nil, wrong("must each have as many numbers")
		}
		t.inSeconds = inSeconds
		t.keys = append(t.keys, key{time, found[3] == "~", isColor && v.count == 4, slices.Clone(v.numbers())})
		valueText = strings.TrimSpace(part[len(found[0]):])
	}
	return t, nil
}

// at returns the parameter's value at a frame and its time. Before the first key and after the
// last, it holds theirs.
func (t *track) at(frame, seconds float64) edit {
	now := frame
	if t.inSeconds {
		now = seconds
	}
	next, onKey := slices.BinarySearchFunc(t.keys, now, func(k key, now float64) int { return cmp.Compare(k.time, now) })
	e := edit{name: t.name, set: true, keyed: true, interpolated: !onKey && next > 0 && next < len(t.keys)}
	if e.interpolated {
		exact := interpolate(t.keys[next-1], t.keys[next], now)
		e.value = t.rounded(exact)
		for i := range e.remainder {
			e.remainder[i] = float32(exact.all[i] - e.value.all[i])
		}
	} else {
		e.value = valueOf(t.keys[min(next, len(t.keys)-1)].numbers...)
	}
	return e
}

func interpolate(a, b key, now float64) value {
	t, v := (now-a.time)/(b.time-a.time), value{count: len(a.numbers)}
	if a.eased {
		t *= t * (3 - 2*t)
	}
	for i := range v.count {
		v.all[i] = lerp(a.numbers[i], b.numbers[i], t)
	}
	// Colours mix premultiplied, as in CSS, so that a transparent key's hidden colour never shows.
	// That is a straight mix in which each key weighs as much as its alpha.
	if alpha := v.all[3]; (a.color || b.color) && alpha > 0 {
		for i := range 3 {
			v.all[i] = lerp(a.numbers[i], b.numbers[i], t*b.numbers[3]/alpha)
		}
	}
	return v
}

// lerp never leaves the span from a to b, which rounding alone could.
func lerp(a, b, t float64) float64 { return min(max(a+(b-a)*t, min(a, b)), max(a, b)) }

func withoutTrack(tracks []*track, name string) []*track {
	return slices.DeleteFunc(tracks, func(t *track) bool { return t.name == name })
}

// A keyframed effect has parameters that change with the graph's clock. It stores each frame's
// values in a copy of the effect that it wraps, so that one needs no code for keyframes.
type keyframed struct {
	effect Declared // only [Adjust] writes to it, so reading it takes no lock
	tracks []*track

	mu      sync.Mutex // guards the rest, since programs on several goroutines may share a chain
	current Declared
	d       Declaration
}

// seek stores the values of a frame and its time in e. It reuses the memory of d.
func (k *keyframed) seek(e Declared, d *Declaration, frame, seconds float64) {
	*d = Declaration{edits: d.edits[:0]}
	for _, t := range k.tracks {
		d.edits = append(d.edits, t.at(frame, seconds))
	}
	e.Declare(d)
}

// Add implements [Effect].
func (k *keyframed) Add(g *compute.Graph, img compute.Image) compute.Image {
	return k.AddAt(g, img, Position{}).CancelUnpremultiply()
}

// AddAt implements [Positioned].
func (k *keyframed) AddAt(g *compute.Graph, img compute.Image, at Position) compute.Image {
	k.mu.Lock()
	defer k.mu.Unlock()
	clock := g.Clock()
	k.seek(k.current, &k.d, float64(clock.Frame+1+clock.Offset), clock.Seconds)
	return at.Add(g, k.current, img)
}

// adjust takes no lock: as with any effect, it must not run beside a builder.
func (k *keyframed) adjust(name string, values []float64) error {
	if err := Adjust(k.effect, name, values...); err != nil {
		return err
	}
	k.tracks = withoutTrack(k.tracks, name)
	return Adjust(k.current, name, values...)
}

// table returns the effect's table, with the text of each parameter's keyframes, the longest
// pre-roll at any key, and the first rule that any key breaks.
func (k *keyframed) table() *table {
	e, d := clone(k.effect), new(Declaration)
	k.seek(e, d, 0, 0)
	t := tableOf(e)
	if len(k.tracks) > 0 {
		t.err = nil // time 0 may lie between keys, where the effect need never run
	}
	for _, track := range k.tracks {
		if p := t.find(track.name); p != nil {
			p.keys, p.set = track.text, true
		}
		for _, key := range track.keys {
			k.seek(e, d, key.time, key.time)
			t.preRoll = PreRoll{max(t.preRoll.Frames, d.preRoll.Frames), max(t.preRoll.Seconds, d.preRoll.Seconds)}
			t.err = cmp.Or(t.err, d.err)
		}
	}
	return t
}
