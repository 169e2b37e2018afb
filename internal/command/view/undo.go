package view

import (
	"github.com/vkfx/vkfx/internal/command/view/edit"
)

// mostUndone bounds the edits that are kept.
const mostUndone = 1000

// Edit takes the result of an edit, unless that failed or cannot run. It reports whether the chain
// has changed, which can then be undone.
func (s *Session) Edit(stack edit.Stack, err error) (changed bool) {
	before := s.Stack()
	s.Amend(stack, err)
	if before.Same(s.Stack()) {
		return false
	}
	s.done, s.undone = append(s.done[max(len(s.done)+1-mostUndone, 0):], before), nil
	return true
}

// Amend is Edit for the rest of a drag, which is undone with its start.
func (s *Session) Amend(stack edit.Stack, err error) { s.fail(&s.editErr, s.adopt(stack, err)) }

// Undo takes back the last edit, or with redo the last undoing.
func (s *Session) Undo(redo bool) {
	from, to, before := &s.done, &s.undone, s.Stack()
	if redo {
		from, to = to, from
	}
	if last := len(*from) - 1; last >= 0 {
		s.Amend((*from)[last], nil)
		*from, *to = (*from)[:last], append(*to, before)
	}
}
