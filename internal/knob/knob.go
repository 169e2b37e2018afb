// Package knob keeps the named numbers that say how kernels split their work. No
// value of one changes a picture by more than its tolerance.
package knob

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A Knob is one such number.
type Knob struct {
	name     string
	gpu, cpu int
	choices  []int
}

var declared struct {
	sync.Mutex
	all []*Knob
}

// New declares a knob. Its choices are its values in the two tunings, and the others.
func New(name string, gpu, cpu int, others ...int) *Knob {
	choices := append([]int{gpu, cpu}, others...)
	slices.Sort(choices)
	k := &Knob{name, gpu, cpu, slices.Compact(choices)}
	declared.Lock()
	defer declared.Unlock()
	declared.all = append(declared.all, k)
	return k
}

// All returns the knobs in the order of their declaration.
func All() []*Knob {
	declared.Lock()
	defer declared.Unlock()
	return slices.Clone(declared.all)
}

// Name returns the name that a knob has in a table.
func Name(k *Knob) string { return k.name }

// Choices returns the values that a knob may take, in rising order.
func Choices(k *Knob) []int { return slices.Clone(k.choices) }

// Values are a tuning's, and those that replace them.
type Values struct {
	CPU      bool
	Replaced map[string]int
}

// Of returns a knob's value.
func (v Values) Of(k *Knob) int {
	if value, ok := v.Replaced[k.name]; ok {
		return value
	} else if v.CPU {
		return k.cpu
	}
	return k.gpu
}

// On reports whether a knob of 0 or 1 is 1.
func (v Values) On(k *Knob) bool { return v.Of(k) == 1 }

// Table returns every knob's value.
func (v Values) Table() map[string]int {
	table := map[string]int{}
	maps.Copy(table, v.Replaced)
	for _, k := range All() {
		table[k.name] = v.Of(k)
	}
	return table
}

// Check refuses a value that is not among its knob's choices. Names that no knob has are
// let be, since they belong to effects that this program does not link.
func (v Values) Check() error {
	for _, k := range All() {
		if value := v.Of(k); !slices.Contains(k.choices, value) {
			return fmt.Errorf("%s is %d, but must be one of %v", k.name, value, k.choices)
		}
	}
	return nil
}
