package media

import (
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Follow takes an EXR's other channels through the moves that made a result of its colour.
// It returns the origin to write that result with, and a warning for each thing that it will lack.
func (s Stills) Follow(o Origin, result compute.Layout, moves []compute.Move) (_ Origin, warnings []string) {
	if o.kept == nil {
		return o, nil
	}
	steps := make([]hdrfile.Move, len(moves))
	for i, m := range moves {
		steps[i] = hdrfile.Move{Size: m.Size, Origin: m.Origin, Right: m.Right, Down: m.Down}
	}
	o.kept = o.kept.Moved(steps)
	// An override converts nothing: it says what every layer was in all along.
	converted := pixel.PrimariesOf(result) != pixel.PrimariesOf(s.Override.Apply(o.stored))
	return o, o.kept.Losses(converted)
}

// HasOtherColor reports whether an EXR that is written with o gets colour layers that no effect has seen.
func (o Origin) HasOtherColor() bool { return o.kept.HasColorLayers() }
