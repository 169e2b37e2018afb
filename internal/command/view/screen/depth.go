package screen

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
)

// background is the depth that effects give to what has none.
const background = 65504

// DepthAt returns a depth input's value as effects take it, at a place from 0 to 1.
func DepthAt(f compute.Frame, place mgl64.Vec2) float64 {
	x, y := min(int(place[0]*float64(f.Size.X)), f.Size.X-1), min(int(place[1]*float64(f.Size.Y)), f.Size.Y-1)
	row := f.Planes[0].Pix[y*f.Planes[0].Stride:]
	if depth := texelOf(row, f.Format, x).meant(passes.DepthInput, f.Layout)[0]; depth > 0 {
		return min(depth, background)
	}
	return background
}

// InputPlace takes a place on the result back through the chain's crops, flips, turns and resizes, to
// one on the input. Both are from 0 to 1. There is none for what a move has uncovered, such as a pad's bars.
func (s *Screen) InputPlace(place mgl64.Vec2) (_ mgl64.Vec2, ok bool) {
	return inputPlace(s.effects.Moves(compute.Color), s.textures[compute.Color].layout.Size, place)
}

func inputPlace(moves []compute.Move, input image.Point, place mgl64.Vec2) (_ mgl64.Vec2, ok bool) {
	for i, m := range slices.Backward(moves) {
		from := input
		if i > 0 {
			from = moves[i-1].Size
		}
		at := pixel.SourceAt(m, place[0]*float64(m.Size.X), place[1]*float64(m.Size.Y))
		place = mgl64.Vec2{at[0] / float64(from.X), at[1] / float64(from.Y)}
		if min(place[0], place[1]) < 0 || max(place[0], place[1]) > 1 {
			return place, false
		}
	}
	return place, true
}
