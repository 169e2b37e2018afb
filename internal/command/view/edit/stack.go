// Package edit changes a chain or a preset a step at a time.
package edit

import (
	"errors"
	"slices"
	"sync"

	"github.com/vkfx/vkfx/passes"
)

// An Item is one effect of a stack.
type Item struct {
	Effect passes.Effect
	Off    bool
	pass   int // which of its stack's
}

// Name is the effect's name in a chain.
func (it Item) Name() string { return it.info().Name }

// Text is the effect as a chain would have it.
func (it Item) Text() string { return passes.Chain{it.Effect}.String() }

func (it Item) info() passes.Info {
	info, _ := passes.Describe(it.Effect) // every item came from passes.Parse
	return info
}

// A Stack is effects in order, with a cursor. It is a value: every change returns
// a new one, so a change that cannot run is undone by keeping the old.
type Stack struct {
	Items []Item
	At    int // the selected item, if there is any
	Field int // the selected one of its fields

	passes []pass // with none, there is one plain chain
}

// A pass is one of a preset's, as that was read, or with no preset a run of plain effects.
type pass struct {
	preset *passes.Preset
	index  int
}

// FromChain returns a stack of a parsed chain's effects, and of those in its presets' passes.
func FromChain(chain passes.Chain) (s Stack) {
	for _, e := range chain {
		p, isPreset := e.(*passes.Preset)
		if !isPreset {
			if len(s.passes) == 0 || s.passes[len(s.passes)-1].preset != nil {
				s.passes = append(s.passes, pass{})
			}
			s.Items = append(s.Items, Item{Effect: e, pass: len(s.passes) - 1})
			continue
		}
		for i, own := range p.Passes {
			for _, e := range own.Effects {
				s.Items = append(s.Items, Item{Effect: e, pass: len(s.passes)})
			}
			s.passes = append(s.passes, pass{p, i})
		}
	}
	return s
}

func (s Stack) effects(pass int) (chain passes.Chain) {
	for _, it := range s.Items {
		if it.pass == pass && !it.Off {
			chain = append(chain, it.Effect)
		}
	}
	return chain
}

// Chain returns what is switched on, ready to run.
func (s Stack) Chain() passes.Chain {
	return s.chain(func(first int) *passes.Preset {
		p := *s.passes[first].preset
		p.Passes = slices.Clone(p.Passes)
		for i := range p.Passes {
			p.Passes[i].Effects = s.effects(first + i)
		}
		return &p
	})
}

// chain takes each preset from a function of its first pass.
func (s Stack) chain(presetAt func(first int) *passes.Preset) (chain passes.Chain) {
	for i := range max(len(s.passes), 1) {
		if s.passes == nil || s.passes[i].preset == nil {
			chain = append(chain, s.effects(i)...)
		} else if s.passes[i].index == 0 {
			chain = append(chain, presetAt(i))
		}
	}
	return chain
}

// Heading describes the pass that item i begins, if it begins one of several.
func (s Stack) Heading(i int) string {
	if len(s.passes) < 2 || i > 0 && s.Items[i-1].pass == s.Items[i].pass {
		return ""
	}
	own := s.passes[s.Items[i].pass]
	if own.preset == nil {
		return "effects"
	}
	pass, text := own.preset.Passes[own.index], "pass"
	if pass.Name != "" {
		text += " " + pass.Name
	}
	if pass.From != "" {
		text += " from " + pass.From
	}
	return text
}

func wrap(i, count int) int { return (i%max(count, 1) + count) % max(count, 1) }

// Select moves the cursor over the items, and round their ends.
func (s Stack) Select(by int) Stack {
	s.At, s.Field = wrap(s.At+by, len(s.Items)), 0
	return s
}

// SelectField moves the cursor over the selected item's fields.
func (s Stack) SelectField(by int) Stack {
	s.Field = wrap(s.Field+by, len(s.Fields()))
	return s
}

func (s Stack) change(edit func(*Item)) Stack {
	s.Items = slices.Clone(s.Items)
	if len(s.Items) > 0 {
		edit(&s.Items[s.At])
	}
	return s
}

// Toggle switches the selected item on or off.
func (s Stack) Toggle() Stack { return s.change(func(it *Item) { it.Off = !it.Off }) }

// Remove drops the selected item.
func (s Stack) Remove() Stack {
	if len(s.Items) > 0 {
		s.Items = slices.Delete(slices.Clone(s.Items), s.At, s.At+1)
		s.At, s.Field = max(min(s.At, len(s.Items)-1), 0), 0
	}
	return s
}

// A Check says why a stack cannot run, if it cannot.
type Check func(Stack) error

// insert puts an effect after the selected item, and selects it.
func (s Stack) insert(e passes.Effect) Stack {
	added := Item{Effect: e, pass: max(len(s.passes)-1, 0)}
	s.Field = 0
	if len(s.Items) > 0 {
		added.pass = s.Items[s.At].pass
		s.At++
	}
	s.Items = slices.Insert(slices.Clone(s.Items), s.At, added)
	return s
}

// Add inserts the first effect that can run.
func (s Stack) Add(check Check) (Stack, error) { return s.insert(passes.Copy{}).Cycle(1, check) }

// Addable lists the effects that do something, and need no file. Callers share the list, and must not change it.
var Addable = sync.OnceValue(func() []passes.Info {
	return slices.DeleteFunc(passes.All(), func(info passes.Info) bool {
		return len(info.Params) == 0 || info.Params[0].Name == fileParam
	})
})

// AddEffect inserts an effect with its defaults, or if it needs a value, as its example has it.
func (s Stack) AddEffect(info passes.Info) (Stack, error) {
	chain, err := passes.Parse(info.Name)
	if err != nil {
		if chain, err = passes.Parse(info.Example); err != nil {
			return s, err
		}
	}
	return s.insert(chain[len(chain)-1]), nil
}

// AddChain inserts effects, and selects the last.
func (s Stack) AddChain(chain passes.Chain) Stack {
	for _, e := range chain {
		s = s.insert(e)
	}
	return s
}

// AddPreset inserts a preset after the selected item, or after the whole preset that holds that.
func (s Stack) AddPreset(p *passes.Preset) Stack {
	added := FromChain(passes.Chain{p})
	if len(s.Items) == 0 {
		return added
	} else if s.passes == nil {
		s.passes = []pass{{}}
	}
	before, at, first := s.Items[s.At].pass, s.At+1, s.passes[s.Items[s.At].pass]
	if first.preset != nil {
		before += len(first.preset.Passes) - 1 - first.index
		for at < len(s.Items) && s.Items[at].pass <= before {
			at++
		}
	} else if at < len(s.Items) && s.Items[at].pass == before {
		added.passes = append(added.passes, pass{}) // for the rest of the plain effects
	}
	rest := slices.Clone(s.Items[at:])
	for i := range rest {
		rest[i].pass += len(added.passes)
	}
	for i := range added.Items {
		added.Items[i].pass += before + 1
	}
	s.Items = slices.Concat(s.Items[:at], added.Items, rest)
	s.passes = slices.Concat(s.passes[:before+1], added.passes, s.passes[before+1:])
	s.At, s.Field = min(at, len(s.Items)-1), 0
	return s
}

// MoveTo takes the selected item to another's place, and so into that one's pass.
func (s Stack) MoveTo(place int) Stack {
	if place < 0 || place >= len(s.Items) {
		return s
	}
	moved := s.Items[s.At]
	moved.pass = s.Items[place].pass
	s.Items, s.At = slices.Insert(slices.Delete(slices.Clone(s.Items), s.At, s.At+1), place, moved), place
	return s
}

// PassNames lists the passes of its presets that have names.
func (s Stack) PassNames() (names []string) {
	for _, p := range s.passes {
		if p.preset != nil && p.preset.Passes[p.index].Name != "" {
			names = append(names, p.preset.Passes[p.index].Name)
		}
	}
	return names
}

// Same reports whether two stacks have the same items, wherever their cursors are.
func (s Stack) Same(other Stack) bool {
	return slices.EqualFunc(s.Items, other.Items, func(a, b Item) bool {
		return a.Off == b.Off && a.pass == b.pass && a.Text() == b.Text()
	})
}

// Cycle replaces the selected item by the example of the catalogue's next effect,
// or with -1 the one before. It skips those that cannot run or need a file.
func (s Stack) Cycle(by int, check Check) (Stack, error) {
	if len(s.Items) == 0 {
		return s.Add(check)
	}
	all, name := Addable(), s.Items[s.At].Name()
	at := slices.IndexFunc(all, func(info passes.Info) bool { return info.Name == name })
	err := errors.New("no effect can be added")
	for range all {
		at = wrap(at+by, len(all))
		var example passes.Chain
		if example, err = passes.Parse(all[at].Example); err != nil {
			continue
		}
		// An example may lead up to its effect with others.
		next := s.change(func(it *Item) { it.Effect, it.Off = example[len(example)-1], false })
		next.Field, err = 0, check(next)
		if err == nil {
			return next, nil
		}
	}
	return s, err
}
