package passes_test

import (
	"image"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

// A probe is another module's effect, which records what a chain tells it.
type probe struct {
	Level passes.Opt[float64]
	Area  passes.Opt[image.Rectangle]
	Mode  passes.Opt[uint8]
	seen  *probed
}

type probed struct {
	level                     float64
	keyed, interpolated, last bool
	startWidth                int
}

func (e *probe) Declare(d *passes.Declaration) {
	d.Effect("probe", "", "")
	d.Number(&e.Level, "level", 1, 0, 9, "")
	d.Rect(&e.Area, "area", 0, 99, "")
	passes.ChooseOpt(d, &e.Mode, "mode", 1, []string{"a", "b"}, "")
}

func (e probe) Add(g *compute.Graph, img compute.Image) compute.Image {
	return e.AddAt(g, img, passes.Position{})
}

func (e probe) AddAt(g *compute.Graph, img compute.Image, at passes.Position) compute.Image {
	var d passes.Declaration
	if e.Declare(&d); d.OK(g) {
		*e.seen = probed{e.Level.Value(), e.Level.Keyed(), e.Level.Interpolated(), at.Last, at.Start.Size().X}
	}
	return img
}

// A wrapper has an Add of its own, which the AddAt that it inherits must not bypass.
type wrapper struct{ probe }

func (e wrapper) Add(g *compute.Graph, img compute.Image) compute.Image {
	e.Level = passes.Set(7.0)
	return e.probe.Add(g, img)
}

func with(t *testing.T, e passes.Effect, name, text string) passes.Effect {
	t.Helper()
	e, err := passes.With(e, name, text)
	check(t, err)
	return e
}

func TestAnOutsideEffectLearnsItsPositionAndKeyframes(t *testing.T) {
	var seen probed
	e, halve := probe{seen: &seen}, passes.Scale{Width: passes.Set(4)}
	preset := &passes.Preset{Passes: []passes.PresetPass{{Effects: passes.Chain{halve}}, {Effects: passes.Chain{e}}}}
	for i, c := range []struct {
		chain passes.Chain
		want  probed
	}{
		{passes.Chain{halve, e}, probed{level: 1, last: true, startWidth: 8}},
		{passes.Chain{e, halve}, probed{level: 1, startWidth: 8}},
		{passes.Chain{halve, passes.Chain{&e}}, probed{level: 1, last: true, startWidth: 4}},
		{passes.Chain{preset}, probed{level: 1, last: true, startWidth: 4}},
		{passes.Chain{with(t, e, "level", "2@1..4@3")}, probed{level: 2, keyed: true, last: true, startWidth: 8}},
		{passes.Chain{with(t, e, "level", "2@0..4@2"), halve},
			probed{level: 3, keyed: true, interpolated: true, startWidth: 8}},
		{passes.Chain{wrapper{e}}, probed{level: 7}},
	} {
		_, err := compile(c.chain)
		if err != nil || seen != c.want {
			t.Errorf("chain %d: got %+v, want %+v: %v", i, seen, c.want, err)
		}
	}
}

// A meddler calls a function while it is being added.
type meddler struct {
	probe
	meddle func()
}

func (e meddler) Add(_ *compute.Graph, img compute.Image) compute.Image {
	e.meddle()
	return img
}

func TestAKeyframedEffectCanBeReadWhileItIsAdded(t *testing.T) {
	chain := parse(t, "vignette=0@1..1@9")
	meddle := func() {
		chain.PreRoll()
		with(t, chain[1], "level", "3")
	}
	chain = append(chain, with(t, meddler{meddle: meddle}, "level", "2@1..4@3"))
	var builders errgroup.Group
	for range 4 {
		builders.Go(func() error {
			_, err := compile(chain)
			return err
		})
	}
	check(t, builders.Wait())
}

func TestKeyframedAndOutsideEffectsAllocateNothingOnceWarm(t *testing.T) {
	gputest.SkipUnderRace(t)
	const gain = "layout(push_constant) uniform P { vec3 gain; };\nvec4 mapPixel(vec4 c, ivec2 p) { return c * gain.x; }"
	chain := parse(t, shaders(t, "vignette=0.1@1..1@99:color=red@1~blue@99,$1:gain=0@1..1/2/3@99,dither=1@0s..2@9s", gain))
	chain = append(chain, with(t, probe{seen: new(probed)}, "area", "0/0/1/1@1..9/9/9/9@99"),
		wrapper{probe{seen: new(probed)}})
	r, src, dst := rigOf(t, chain.Build, bytes8, compute.Options{}), flat(8, 8, grey(1)), compute.Frames{}
	r.run(src)
	empty := rigOf(t, passes.Chain{}.Build, bytes8, compute.Options{})
	perFrame := func(p *compute.Program) float64 {
		return testing.AllocsPerRun(20, func() { _ = p.Run(t.Context(), dst, r.inputs) })
	}
	if got, want := perFrame(r.program), perFrame(empty.program); got > want {
		t.Errorf("a frame makes %v allocations, and one of an empty chain %v", got, want)
	}
}

// A misnamed effect declares these names: its own, and two parameters'.
var misnames [3]string

type misnamed struct {
	passes.Copy
	a, b passes.Opt[int]
}

func (e *misnamed) Declare(d *passes.Declaration) {
	d.Effect(misnames[0], "", "")
	d.Integer(&e.a, misnames[1], 0, 0, 1, "")
	d.Integer(&e.b, misnames[2], 0, 0, 1, "")
}

func TestWhatAChainCouldNotNameIsNotRegistered(t *testing.T) {
	before := len(passes.All())
	wantError(t, passes.Register(nil), "pointer to a struct")
	for want, names := range map[string][3]string{
		"taken by passes.Bloom": {"bloom", "a", "b"}, `"Mine"`: {"Mine", "a", "b"},
		`"b,c"`: {"mine", "a", "b,c"}, `"a" twice`: {"mine", "a", "a"},
	} {
		misnames = names
		wantError(t, passes.Register(new(misnamed)), want)
	}
	if err := passes.Register(new(passes.Bloom)); err != nil || len(passes.All()) != before {
		t.Errorf("registering again gave %v, and %d effects of %d", err, len(passes.All()), before)
	}
}

func TestAnEffectThatEmbedsAnotherHasItsLeadInButNotItsName(t *testing.T) {
	type trails struct{ passes.MotionBlur }
	if _, ok := passes.Describe(trails{}); ok || (passes.Chain{trails{}}).PreRoll().Frames != 16 {
		t.Errorf("described: %v; lead-in: %d", ok, passes.Chain{trails{}}.PreRoll().Frames)
	}
}
