package compute

import (
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
)

// lineage is what one run of a builder notes of where its pictures come from.
type lineage struct {
	checkpoints []Image        // an image's checkpoint counts from 1 among these, and is 0 if it has none
	results     []named[Image] // what each output was given
}

// emptied keeps the memory for the next run.
func (l lineage) emptied() lineage { return lineage{l.checkpoints[:0], l.results[:0]} }

// Checkpoint returns img, marked so that [Graph.LastCheckpoint] finds it from any picture
// that is made from it. It adds no work.
func (g *Graph) Checkpoint(img Image) Image {
	if !g.owns(img.value, "Checkpoint") {
		return failed
	}
	img.checkpoint = len(g.checkpoints) + 1
	g.checkpoints = append(g.checkpoints, img)
	return img
}

// LastCheckpoint returns the last picture on the way to img that [Graph.Checkpoint] marked.
// If there is none, it returns the zero Image.
func (g *Graph) LastCheckpoint(img Image) Image {
	if img.checkpoint == 0 || !g.owns(img.value, "LastCheckpoint") {
		return Image{}
	}
	return g.checkpoints[img.checkpoint-1]
}

// Moves returns the moves that led, in order, from the first colour input to an output, in
// the frame that was last run, started or recorded. A change of size is a move that stretches.
// With them a caller can bring along data that never goes to the device, such as object ids.
func (p *Program) Moves(output string) []Move {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.graph == nil {
		return nil
	}
	result, found := lastNamed(p.graph.results, output)
	if !found {
		return nil
	}
	return p.graph.movesTo(result)
}

func (g *Graph) movesTo(img Image) (moves []Move) {
	size := img.size
	for at := img.framing; at != 0; at = g.reframings[at-1].after {
		step := g.reframings[at-1]
		if step.Size != size {
			moves = append(moves, pixel.Stretch(step.Size, size))
		}
		moves, size = append(moves, step.Move), step.from
	}
	if g.first.Size != size {
		moves = append(moves, pixel.Stretch(g.first.Size, size))
	}
	slices.Reverse(moves)
	return moves
}
