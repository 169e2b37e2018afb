package compute

import (
	"errors"
	"image"

	"github.com/vkfx/vkfx/internal/plan"
)

// A Storage is a buffer that passes read and write in place. Unlike a [Buffer], it is not a value: each pass finds
// what the passes added before it have left, in this frame or an earlier one. It lasts as a [History] does.
//
// If any pass that has it leads to an output, all of them run. If none does, none runs, and its contents are lost.
type Storage struct {
	// Valid says that it holds what an earlier frame left. Otherwise it starts this frame as zeroes.
	Valid bool

	buffer Buffer
}

// Storage declares a storage buffer of so many bytes.
func (g *Graph) Storage(name string, bytes int) Storage {
	h := g.bufferHistory(plan.StorageNode, name, bytes)
	g.frame.Histories[h.index].Next.Valid = true
	return Storage{h.Valid, h.Previous}
}

// Update gives a storage buffer to a buffer block that is not readonly. The node will be a pass.
func (n Node) Update(binding string, s Storage) Node {
	return n.giveBuffer(binding, s.buffer, true)
}

// Dispatch adds a pass that has no result, and only updates a [Storage]. It needs a [Node.Grid].
func (n Node) Dispatch() {
	if d := n.open(); d != nil && !d.ownGrid {
		d.fail(errors.New("a pass that has no result needs a grid"))
	}
	n.pass(image.Point{})
}
