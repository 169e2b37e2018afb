package view

import (
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/passes"
)

// This file is for looking at something other than the result.

// A sight is an effect that gives a named pass or an input, whatever comes before it.
type sight string

func (s sight) Add(g *compute.Graph, _ compute.Image) compute.Image { return g.Input(string(s)) }

// showsData reports whether what is watched is an input that is no colour.
func (p planned) showsData() bool {
	return passes.AuxInputNamed(p.watched).IsData() && !slices.Contains(p.stack.PassNames(), p.watched)
}

// sights lists what can be watched, after an empty name for the result.
func (s *Session) sights(stack edit.Stack) []string {
	names := append(slices.Collect(maps.Keys(s.inputs)), stack.PassNames()...)
	slices.Sort(names)
	return slices.Compact(append([]string{""}, slices.DeleteFunc(names, func(name string) bool { return name == compute.Color })...))
}

// Watch turns to the next thing to look at, or with -1 the one before.
func (s *Session) Watch(by int) {
	all, before := s.sights(s.Stack()), s.current.watched
	s.current.watched = all[(slices.Index(all, before)+by+len(all))%len(all)]
	s.Amend(s.Stack(), nil)
	if s.editErr != nil {
		s.current.watched = before
	}
}
