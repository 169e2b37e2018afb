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
	"reflect"

	"github.com/vkfx/vkfx/compute"
)

// An Effect adds its nodes to a graph, and returns the image that they make
// from img. It reports a wrong parameter through [compute.Graph.Fail].
type Effect interface {
	Add(g *compute.Graph, img compute.Image) compute.Image
}

// A Standalone effect also has a result that needs no picture, as [AO] has.
type Standalone interface {
	Effect
	Alone(g *compute.Graph) compute.Image
}

// A Position is where an effect stands in a chain. The zero value is outside any.
type Position struct {
	Start compute.Image // what the innermost chain began with
	Last  bool          // whether the effect's result goes straight to the output
}

// A Positioned effect needs its place in a chain, as [Dither] and [Within] do. A chain calls its
// AddAt in place of Add. A struct that embeds such an effect is still run by its Add, which the
// promoted AddAt would bypass.
type Positioned interface {
	Effect
	AddAt(g *compute.Graph, img compute.Image, at Position) compute.Image
}

// Add adds an effect at the position. With it, an effect that wraps another passes its own position on.
func (at Position) Add(g *compute.Graph, e Effect, img compute.Image) compute.Image {
	switch e.(type) {
	case Chain, *Preset: // each of their effects is a step
		return at.add(g, e, img)
	default:
		return g.Step(func() compute.Image { return at.add(g, e, img) })
	}
}

func (at Position) add(g *compute.Graph, e Effect, img compute.Image) compute.Image {
	if positioned, ok := e.(Positioned); ok && !isNil(e) && !embedsPositioned(e) {
		return positioned.AddAt(g, img, at)
	}
	return e.Add(g, img)
}

func embedsPositioned(e Effect) bool {
	t, positioned := reflect.Indirect(reflect.ValueOf(e)).Type(), reflect.TypeFor[Positioned]()
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		f := t.Field(i)
		if f.Anonymous && (f.Type.Implements(positioned) || reflect.PointerTo(f.Type).Implements(positioned)) {
			return true
		}
	}
	return false
}

func isNil(e Effect) bool {
	v := reflect.ValueOf(e)
	return e == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

// An Opt is a parameter that has its default unless it was made by [Set].
type Opt[T comparable] struct {
	value                    T
	set, keyed, interpolated bool
	remainder                [4]float32
}

// Set gives a parameter a value.
func Set[T comparable](value T) Opt[T] { return Opt[T]{value: value, set: true} }

// Get returns the value, and whether one was set.
func (o Opt[T]) Get() (T, bool) { return o.value, o.set }

// Value returns the value that was set, or else the default that a [Declaration] filled in.
func (o Opt[T]) Value() T { return o.value }

// IsSet reports whether a value was set.
func (o Opt[T]) IsSet() bool { return o.set }

// Keyed reports whether the parameter has keyframes, so that the value is only this frame's.
func (o Opt[T]) Keyed() bool { return o.keyed }

// Interpolated reports whether this frame lies between two of the parameter's keyframes, and on neither.
func (o Opt[T]) Interpolated() bool { return o.interpolated }

// Remainder returns what rounding took from each of the parameter's first four numbers between keyframes.
func (o Opt[T]) Remainder() [4]float32 { return o.remainder }

// ErrInvalid is wrapped by every error about a chain's text or an effect's parameters.
var ErrInvalid = errors.New("invalid effect")

type invalidError string

func (e invalidError) Error() string { return string(e) }
func (e invalidError) Unwrap() error { return ErrInvalid }

// Invalidf formats an error that wraps [ErrInvalid], for a parameter that does not suit the picture.
func Invalidf(format string, args ...any) error { return invalidError(fmt.Sprintf(format, args...)) }
