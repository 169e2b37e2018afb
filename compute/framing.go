package compute

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// This file lets a resize show a rectangle whose edges lie between pixels, so that a slow zoom is steady.

// A Framing is a rectangle whose edges may lie between pixels. It counts them from a picture's top left corner.
type Framing struct{ Origin, Size mgl64.Vec2 }

func framingOf(r image.Rectangle) Framing {
	return Framing{mgl64.Vec2{float64(r.Min.X), float64(r.Min.Y)}, mgl64.Vec2{float64(r.Dx()), float64(r.Dy())}}
}

// Crop is the [Graph.Move] that keeps a rectangle, which was rounded from exact. [Graph.Framing] finds that again.
func (g *Graph) Crop(name string, img Image, r image.Rectangle, exact Framing) Image {
	origin := framingOf(r).Origin
	img = g.Move(name, img, Move{Size: r.Size(), Origin: origin, Right: mgl64.Vec2{1, 0}, Down: mgl64.Vec2{0, 1}})
	if g.err == nil {
		g.moves[img.lastMove-1].framing = Framing{exact.Origin.Sub(origin), exact.Size}
	}
	return img
}

// Framing returns the rectangle that a resize of img should show. That is the whole picture, unless
// [Graph.Crop] had to round its edges.
func (g *Graph) Framing(img Image) Framing {
	if img.lastMove != 0 && g.owns(img.value, "Framing") {
		if last := &g.moves[img.lastMove-1]; last.Size == img.size && last.framing != (Framing{}) {
			return last.framing
		}
	}
	return framingOf(image.Rectangle{Max: img.size})
}

// framingAfter takes img's framing through a flip or a quarter turn. Any other move drops it.
func (g *Graph) framingAfter(img Image, m Move) Framing {
	if !pixel.IsExact(m) || pixel.SourceRect(m) != (image.Rectangle{Max: img.size}) {
		return Framing{}
	}
	f, back := g.Framing(img), mgl64.Mat2FromRows(m.Right, m.Down)
	a, b := back.Mul2x1(f.Origin.Sub(m.Origin)), back.Mul2x1(f.Origin.Add(f.Size).Sub(m.Origin))
	origin := mgl64.Vec2{min(a[0], b[0]), min(a[1], b[1])}
	return Framing{origin, mgl64.Vec2{max(a[0], b[0]), max(a[1], b[1])}.Sub(origin)}
}

// Resized says that passes made result by stretching a rectangle of img over it, so that [Graph.Follow] does the same
// to other images. A resize of the whole picture needs no such call, unless under dynamic resolution it may
// have no work to do in some frames: this call then keeps one plan for them all.
func (g *Graph) Resized(result, img Image, shown Framing) Image {
	if !g.owns(result.value, "Resized") || !g.owns(img.value, "Resized") {
		return failed
	}
	g.frame.Shape.Rescales = g.frame.Shape.DynamicResolution
	m := Move{Size: result.size, Origin: shown.Origin}
	m.Right[0], m.Down[1] = shown.Size[0]/float64(m.Size.X), shown.Size[1]/float64(m.Size.Y)
	g.moves = append(g.moves, appliedMove{Move: m, from: img.size, previous: img.lastMove, resizes: true})
	result.lastMove = len(g.moves)
	return result
}
