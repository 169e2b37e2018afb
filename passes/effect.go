// Package passes holds vkfx's effects, as typed values and as chain text.
//
// An effect's zero value has the default of every parameter. Give a parameter
// another value with [Set]:
//
//	passes.Chain{passes.Color{Saturation: passes.Set(1.3)}, passes.Gaussian{Sigma: passes.Set(4.0)}}
//
// docs/effects.md has the formulas.
package passes

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/vkfx/vkfx/compute"
)

// An Effect adds its nodes to a graph, and returns the image that they make
// from img. It reports a wrong parameter through [compute.Graph.Fail].
type Effect interface {
	Add(g *compute.Graph, img compute.Image) compute.Image
}

// MaxEffects is the longest chain.
const MaxEffects = 256

// A Chain is effects, one after another. An empty one is a copy.
type Chain []Effect

// Add implements [Effect].
func (c Chain) Add(g *compute.Graph, img compute.Image) compute.Image { return c.add(g, img, false) }

// A finisher is told whether its result goes straight to the output.
type finisher interface {
	add(g *compute.Graph, img compute.Image, last bool) compute.Image
}

func (c Chain) add(g *compute.Graph, img compute.Image, last bool) compute.Image {
	if len(c) > MaxEffects {
		g.Fail(errTooLong)
	}
	start := img
	for i, e := range c {
		if isNil(e) {
			g.Fail(errors.New("the chain holds a nil effect"))
		}
		if g.Err() != nil {
			break
		}
		img = addOne(g, e, img, start, last && i == len(c)-1).CancelUnpremultiply()
	}
	return img
}

func addOne(g *compute.Graph, e Effect, img, start compute.Image, last bool) compute.Image {
	// A finisher goes by its very type, since one that embeds it has an Add of its own.
	switch e := e.(type) {
	case *keyed:
		now := e.resolve(momentOf(g))
		defer e.spare.Put(now)
		return addOne(g, now.Declared, img, start, last)
	case restorer:
		return e.restore(g, img, restorePoint(g, img, start))
	case Chain, *Preset, Dither, *Dither:
		return e.(finisher).add(g, img, last)
	}
	return e.Add(g, img)
}

func isNil(e Effect) bool {
	v := reflect.ValueOf(e)
	return e == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

// A restorer also reads an earlier picture: see restorePoint.
type restorer interface {
	restore(g *compute.Graph, img, original compute.Image) compute.Image
}

// survey yields what each effect declares, through nested chains and presets.
func (c Chain) survey(yield func(findings)) {
	for _, e := range c {
		if isNil(e) {
			continue
		}
		switch e := e.(type) {
		case Chain:
			e.survey(yield)
		case *keyed:
			found, _ := e.describe() // it was checked as it was made
			yield(found)
		case *Preset:
			for _, pass := range e.Passes {
				pass.Effects.survey(yield)
			}
		default:
			if own := clone(e); own != nil {
				yield(survey(own))
			}
		}
	}
}

// Has reports whether the chain, or a chain or preset in it, holds an effect of that name.
func (c Chain) Has(name string) (has bool) {
	c.survey(func(found findings) { has = has || found.Name == name })
	return has
}

// Files lists the tables, shaders and included files that the chain was read from.
func (c Chain) Files() (paths []string) {
	c.survey(func(found findings) { paths = append(paths, found.files...) })
	return paths
}

// Warnings lists what its user should be told of a chain that runs, a line each.
func (c Chain) Warnings() (lines []string) {
	c.survey(func(found findings) { lines = append(lines, found.warnings...) })
	return slices.Compact(lines)
}

// A Settling is what a chain must see before a frame for that to come out as in a run
// from the very start: so many frames, and so many seconds before those.
type Settling struct {
	Frames  int // at most [WholeRun]
	Seconds float64
}

// Settling sums what the chain's effects state.
func (c Chain) Settling() (s Settling) {
	c.survey(func(found findings) {
		s = Settling{s.Frames + min(found.leadIn.Frames, WholeRun-s.Frames), s.Seconds + found.leadIn.Seconds}
	})
	return s
}

// LeadIn is [Chain.Settling] in frames, at the clock's default rate. It is at most [WholeRun].
func (c Chain) LeadIn() (frames int) {
	s := c.Settling()
	return int(min(float64(s.Frames)+math.Ceil(s.Seconds/compute.Clock{}.Interval()), WholeRun))
}

// Build is a builder for [compute.Load] that runs the chain from the input to
// the output named [compute.Color]. As a method value it keeps the slice that it
// had: to switch effects later, call it from a function of your own.
func (c Chain) Build(g *compute.Graph) {
	g.Output(compute.Color, c.add(g, g.Input(compute.Color), true))
}

// An Opt is a parameter that has its default unless it was made by [Set].
type Opt[T comparable] struct {
	value T
	set   bool
	keyed bool // whether the value is only this frame's

	interpolated bool // whether this frame lies between two keys
}

// slack is how far a size or an edge in pixels may miss the picture's, and be brought back to it. Between
// keys, both are rounded by themselves, so they can cross although every key fits.
func (o Opt[T]) slack() int {
	if o.interpolated {
		return 2
	}
	return 0
}

// Set gives a parameter a value.
func Set[T comparable](value T) Opt[T] { return Opt[T]{value: value, set: true} }

// Get returns the value, and whether one was set.
func (o Opt[T]) Get() (T, bool) { return o.value, o.set }

// Value returns the value that was set, or else the default that a [Declaration] filled in.
func (o Opt[T]) Value() T { return o.value }

// ErrInvalid is wrapped by every error about a chain's text or an effect's parameters.
var ErrInvalid = errors.New("invalid effect")

type invalidError string

func (e invalidError) Error() string { return string(e) }
func (e invalidError) Unwrap() error { return ErrInvalid }

func invalidf(format string, args ...any) error { return invalidError(fmt.Sprintf(format, args...)) }

var errTooLong = invalidf("the chain is past the limit of %d effects", MaxEffects)
