package plan

import (
	"slices"

	"github.com/vkfx/vkfx/internal/link"
	"github.com/vkfx/vkfx/internal/spv"
)

// A Move makes an operation one that changes where pixels lie, and not what they are. It
// fuses as a load or a store of its own, round the one that reaches the resource.
type Move struct {
	Moves      bool
	Outgrows   bool // it has more background than a store can fill
	Transposes bool // it makes columns of rows
}

func lastMove(calls []call) int {
	for i, c := range slices.Backward(calls) {
		if c.Move.Moves {
			return i
		}
	}
	return -1
}

// wrap makes a part's function inner another part's.
func (w *wirer) wrap(part, inner int, function string) {
	w.Parts[part].Setup = true
	w.Parts[part].Bodies = []link.Body{{Function: "inner", Calls: []link.Call{{Part: inner, Function: function}}}}
}

// mover adds a move's part, round another.
func (w *wirer) mover(shader string, c call, constants []spv.Constant, inner int, function string) int {
	c.Node = new(*c.Node)
	c.Shader = builtin(shader)
	part := w.call(c, constants, nil)
	w.wrap(part, inner, function)
	return part
}

// loadThrough has a load run operations, and returns the part that stands for their result.
func (w *wirer) loadThrough(load int, operations []call) int {
	at := lastMove(operations)
	if at >= 0 {
		load = w.mover("io/loadmoved", operations[at], operations[at].Constants, w.loadThrough(load, operations[:at]), "fetchInside")
	}
	w.fuse(load, operations[at+1:])
	return load
}

// storeThrough is the same for a store.
func (w *wirer) storeThrough(store int, operations []call) int {
	at := lastMove(operations)
	w.fuse(store, operations[at+1:])
	if at < 0 {
		return store
	}
	move := operations[at]
	return w.storeThrough(w.mover("io/storemoved", move, move.Constants, store, "store"), operations[:at])
}
