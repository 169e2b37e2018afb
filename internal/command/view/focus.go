package view

import (
	"slices"
	"strconv"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/screen"
	"github.com/vkfx/vkfx/passes"
)

const focusParam = "focus"

// focusing reports whether a click on the picture sets the selected effect's focus.
func (v *Viewer) focusing() bool {
	s := v.Session.Stack()
	_, hasDepth := v.inputs[passes.DepthInput]
	return hasDepth && len(s.Items) > 0 && s.Items[s.At].Name() == "dof"
}

// focus sets it to the depth under the mouse.
func (v *Viewer) focus() {
	at, stack := v.mouse.at, v.Session.Stack()
	place, ok := v.placeOf(at), at.In(v.visibleArea())
	// The picture before the chain, and a view of data, have been through none of the chain's moves.
	if ok && at.X >= v.divider() && v.data.Name() == "" {
		place, ok = v.screen.InputPlace(place)
	}
	if !ok {
		v.status = "There is no depth there"
		return
	}
	depth := strconv.FormatFloat(screen.DepthAt(v.inputs[passes.DepthInput], place), 'g', 5, 32)
	stack.Field = slices.IndexFunc(stack.Fields(), func(f edit.Field) bool { return f.Label == focusParam })
	v.Session.Edit(stack.Set(focusParam, depth))
}
