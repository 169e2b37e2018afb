// Package opaque lets a public type carry an internal value without exporting it.
package opaque

// A Box is embedded in the public type, through an unexported alias.
type Box[T any] struct{ value *T }

// New returns a box that holds value.
func New[T any](value *T) Box[T] { return Box[T]{value} }

func (b Box[T]) open() *T { return b.value } //nolint:unused // the linter misses its call through Holder

// A Holder is any type that embeds a [Box].
type Holder[T any] interface{ open() *T }

// Open returns what a holder carries, or nil for a zero one.
func Open[T any](h Holder[T]) *T { return h.open() }
