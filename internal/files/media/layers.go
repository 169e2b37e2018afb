package media

import "github.com/vkfx/vkfx/internal/pixel"

// Follow takes an EXR's other channels through the moves (crops, flips, resizes) that its colour went through.
// It returns the origin to write the result with, and a warning for each thing that it will lack.
func (s Stills) Follow(o Origin, result pixel.Layout, moves []pixel.Move) (_ Origin, warnings []string) {
	if o.Passthrough == nil {
		return o, nil
	}
	o.Passthrough = o.Passthrough.Moved(moves)
	// An override converts nothing: it states the primaries that every layer already has.
	converted := pixel.PrimariesOf(result) != pixel.PrimariesOf(s.Override.Apply(o.stored))
	return o, o.Passthrough.Losses(converted)
}

// HasOtherColor reports whether an EXR that is written with o gets colour layers that no effect has seen.
func (o Origin) HasOtherColor() bool { return o.Passthrough != nil && o.Passthrough.HasColorLayers() }
