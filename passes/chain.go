package passes

import (
	"errors"
	"math"
	"slices"

	"github.com/vkfx/vkfx/compute"
)

// maxEffects is the longest chain.
const maxEffects = 256

var errTooLong = Invalidf("the chain is past the limit of %d effects", maxEffects)

// A Chain is effects, one after another. An empty one is a copy. It may hold up to 256.
type Chain []Effect

// Build is a builder for [compute.Load] that runs the chain from the input to
// the output named [compute.Color]. As a method value it keeps the slice that it
// had: to switch effects later, call it from a function of your own.
//
// The caller may also ask for a preset's named pass, or a shader's extra result, as an output.
// With no colour input, a chain of one [Standalone] effect gives what that makes alone.
func (c Chain) Build(g *compute.Graph) {
	if len(c) == 1 && !g.Has(compute.Color) {
		if e, ok := c[0].(Standalone); ok && !isNil(e) {
			g.Output(compute.Color, e.Alone(g))
			return
		}
	}
	img := c.AddAt(g, g.Input(compute.Color), Position{Last: g.Wants(compute.Color)})
	if g.Wants(compute.Color) {
		g.Output(compute.Color, img)
	}
}

// A Branch is one of several outputs, and the effects that it alone gets.
type Branch struct {
	Output  string
	Effects Chain
}

// BuildBranches is [Chain.Build] for several outputs. Each gets the pixels that the chain and then its own effects
// would give it alone. The chain runs once, except from an effect that adapts to its output, as [Dither] does.
func (c Chain) BuildBranches(g *compute.Graph, branches ...Branch) {
	input := g.Input(compute.Color)
	for _, b := range branches {
		img := g.Branch(b.Output, func() compute.Image { return c.addFrom(g, input, Position{input, len(b.Effects) == 0}) })
		g.Output(b.Output, b.Effects.addFrom(g, img, Position{input, true}))
	}
}

// Add implements [Effect].
func (c Chain) Add(g *compute.Graph, img compute.Image) compute.Image {
	return c.AddAt(g, img, Position{})
}

// AddAt implements [Positioned]. Its effects get img as their [Position.Start].
func (c Chain) AddAt(g *compute.Graph, img compute.Image, at Position) compute.Image {
	return c.addFrom(g, img, Position{Start: img, Last: at.Last})
}

// addFrom adds the effects as the rest of a chain that began with at.Start.
func (c Chain) addFrom(g *compute.Graph, img compute.Image, at Position) compute.Image {
	if len(c) > maxEffects {
		g.Fail(errTooLong)
	}
	for i, e := range c {
		if isNil(e) {
			g.Fail(errors.New("the chain holds a nil effect"))
		}
		if g.Err() != nil {
			break
		}
		img = Position{Start: at.Start, Last: at.Last && i == len(c)-1}.Add(g, e, img).CancelUnpremultiply()
	}
	return img
}

// tables returns those of the chain's effects, through nested chains and presets.
func (c Chain) tables() (all []*table) {
	for _, e := range c.appendEffects(nil) {
		if t := inspect(e); t != nil {
			all = append(all, t)
		}
	}
	return all
}

// Has reports whether the chain, or a chain or preset in it, holds an effect of that name.
func (c Chain) Has(name string) bool {
	return slices.ContainsFunc(c.tables(), func(t *table) bool { return t.name == name })
}

// Files lists the look-up tables, shaders and included files that the chain was read from.
func (c Chain) Files() (paths []string) {
	for _, t := range c.tables() {
		paths = append(paths, t.files...)
	}
	return paths
}

// Warnings lists the warnings of the chain's effects, a line each.
func (c Chain) Warnings() (lines []string) {
	for _, t := range c.tables() {
		lines = append(lines, t.warnings...)
	}
	return slices.Compact(lines)
}

// A PreRoll is what a chain must run before a frame, for that frame to come out as in a run
// from the very start: a count of frames, and a time before those.
type PreRoll struct {
	Frames  int // at most [WholeRun]
	Seconds float64
}

// InFrames is the whole pre-roll for a frame interval in seconds. It is at most [WholeRun].
func (p PreRoll) InFrames(interval float64) int {
	return int(min(float64(p.Frames)+math.Ceil(p.Seconds/interval), WholeRun))
}

// PreRoll sums the lead-ins that the chain's effects declare.
func (c Chain) PreRoll() (sum PreRoll) {
	for _, t := range c.tables() {
		if t.err == nil {
			sum.Frames += min(t.preRoll.Frames, WholeRun-sum.Frames)
			sum.Seconds += t.preRoll.Seconds
		}
	}
	return sum
}
