package view

import (
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/passes"
)

// This file is for looking at something other than the result.

// A tap is an effect that outputs a named pass or an input, whatever comes before it.
type tap string

func (s tap) Add(g *compute.Graph, _ compute.Image) compute.Image { return g.Input(string(s)) }

// showsData reports whether the view is of an input that holds data.
func (p compiledStack) showsData() bool {
	return passes.AuxInputNamed(p.viewed).IsData() && !slices.Contains(p.stack.PassNames(), p.viewed)
}

// viewable lists what can be viewed, after an empty name for the result.
func (s *Session) viewable(stack edit.Stack) []string {
	names := append(slices.Collect(maps.Keys(s.inputs)), stack.PassNames()...)
	slices.Sort(names)
	names = slices.DeleteFunc(names, func(name string) bool { return name == compute.Color })
	return slices.Compact(append([]string{""}, names...))
}

// CycleView switches to the next input or pass, or with -1 the one before.
func (s *Session) CycleView(by int) {
	all, before := s.viewable(s.Stack()), s.current.viewed
	s.current.viewed = all[(slices.Index(all, before)+by+len(all))%len(all)]
	s.Amend(s.Stack(), nil)
	if s.editErr != nil {
		s.current.viewed = before
	}
}
