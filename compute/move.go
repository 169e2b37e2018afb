package compute

import (
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A Move is an affine transform. It makes a new picture whose position (x, y) is the old one's
// Origin + x·Right + y·Down. Positions count pixels from the top left corner, so the zero Origin
// with Right (1, 0) and Down (0, 1) changes nothing.
//
//	Size                image.Point
//	Origin, Right, Down mgl64.Vec2
//	Background          mgl32.Vec4 // the straight sRGB colour of what lies outside the old picture
type Move = pixel.Move

// Move crops, pads, flips or rotates a picture. A move of whole pixels is exact, and costs no
// dispatch next to a pass. Any other takes one bilinear sample a pixel, premultiplied.
// [Graph.Follow] brings other images along.
func (g *Graph) Move(name string, img Image, m Move) Image {
	if err := pixel.CheckSize(m.Size); err != nil || !(m.Origin.Len()+m.Right.Len()+m.Down.Len() < 1e6) {
		g.Fail(errors.Join(err, errors.New(name+": the move is out of range")))
	}
	if !g.owns(img.value, name) {
		return failed
	}
	step := appliedMove{Move: m, from: img.size, previous: img.lastMove}
	img = g.moved(name, img.CancelUnpremultiply(), m)
	if img.aspect != 0 && m.Right[0] == 0 && pixel.IsExact(m) {
		img.aspect = 1 / img.aspect
	}
	g.moves = append(g.moves, step)
	img.lastMove = len(g.moves)
	return img
}

// moved is Move without the record of it.
func (g *Graph) moved(name string, img Image, m Move) Image {
	uncovers := !pixel.IsExact(m) || !pixel.SourceRect(m).In(image.Rectangle{Max: img.size})
	img = g.withAlpha(img)
	if !pixel.IsExact(m) {
		img = g.Premultiplied(img, Working)
	}
	if uncovers && m.Background[3] < 1 && pixel.IsExact(m) {
		if img.state.Alpha != DataAlpha { // which is not coverage, and must move with the picture
			img = img.covered(UncoversStraight)
		}
	} else if uncovers && m.Background[3] < 1 {
		img = img.covered(Uncovers)
	}
	background := g.Paint(img, m.Background)
	switch {
	case img.state.Role == colorstate.Depth:
		background = mgl32.Vec4{largestHalf, largestHalf, largestHalf, largestHalf}
	case img.state.IsData():
		background = mgl32.Vec4{}
	case img.state.Alpha == DataAlpha:
		background[3] = 0 // as in a mask
	}
	if !pixel.IsExact(m) {
		return g.transformVectors(g.warped(name, img, m, true, background), m)
	}
	if g.err != nil {
		return failed
	}
	// A float input's clamp comes after the move, so that a copy can leave it out.
	if unclamped, ok := g.beforeInputClamp(img); ok {
		return g.clamp(g.shifted(name, unclamped, m, uncovers, background))
	}
	return g.transformVectors(g.shifted(name, img, m, uncovers, background), m)
}

func (g *Graph) shifted(name string, img Image, m Move, uncovers bool, background mgl32.Vec4) Image {
	first, color := pixel.SourceAt(m, 0.5, 0.5), widened(background)
	d := g.Node(name, spirv.Builtin("io/loadmoved")).Constant("UNCOVERS", truth(uncovers)).
		Set("oldSize", float64(img.size.X), float64(img.size.Y)).Set("newSize", float64(m.Size.X), float64(m.Size.Y)).
		Set("origin", first[0]-0.5, first[1]-0.5).Set("right", m.Right[:]...).Set("down", m.Down[:]...).
		Set("background", color[:]...).open()
	if d == nil {
		return failed
	}
	from := g.at(img.node)
	d.Move = plan.Move{Moves: true, Outgrows: uncovers && (m.Size.X > 2*img.size.X || m.Size.Y > 2*img.size.Y)}
	// Only here is the place a part of the plan, so that a pan elsewhere needs no new one.
	r := pixel.SourceRect(m)
	evenCrop := !uncovers && m.Right[0] == 1 && m.Down[1] == 1 && (r.Min.X|r.Min.Y|r.Max.X|r.Max.Y)&1 == 0
	if evenCrop && (from.Move.Window || from.Kind == plan.InputNode && pixel.Describe(from.Port.Layout.Format).YUV) {
		d.Move.Window, d.Move.At = true, r.Min.Add(from.Move.At)
	}
	img.size = m.Size
	d.Kind, d.From, d.Content = plan.OperationNode, img.node, img.content()
	img.value = d.add(&d.Shader.Kernel)
	if img.holdsAlpha {
		img.alphaFrom = img.node
	}
	return img
}

// warped samples img by any move. Without a background, its edge is repeated.
func (g *Graph) warped(name string, img Image, m Move, hasBackground bool, background mgl32.Vec4) Image {
	centre, color := pixel.SourceAt(m, float64(m.Size.X)/2, float64(m.Size.Y)/2), widened(background)
	nearest := hasBackground && img.state.Role == colorstate.Depth || img.state.Role == colorstate.Motion
	return g.Node(name, spirv.Builtin("warp")).Read(sourceBinding, img).Loads(4).
		Constant("NEAREST", truth(nearest)).Constant("HAS_BACKGROUND", truth(hasBackground)).
		Set("centre", centre[0]-0.5, centre[1]-0.5).Set("right", m.Right[:]...).Set("down", m.Down[:]...).
		Set("background", color[:]...).
		Write(targetBinding, Result{Like: img, Size: m.Size, Alpha: KeepsAlpha, Unclamped: img.state.Role == colorstate.Depth})
}

func widened(v mgl32.Vec4) mgl64.Vec4 {
	return mgl64.Vec4{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}
}

// Prefiltered shrinks a picture or a mask on each axis where it is larger than size, by a
// widened Catmull-Rom filter, so that it can be stretched over that size without aliasing.
// A picture should be premultiplied. Depth, motion and other signed data come back as they
// are, since the mean of two surfaces is on neither.
func (g *Graph) Prefiltered(name string, img Image, size image.Point) Image {
	if err := pixel.CheckSize(size); err != nil {
		g.Fail(fmt.Errorf("%s: %w", name, err))
	}
	if !g.owns(img.value, name) || img.state.Role != 0 || img.state.Signed {
		return img
	}
	size = image.Pt(min(size.X, img.size.X), min(size.Y, img.size.Y))
	shrinks := size != img.size
	// A host's rectangle may grow past the image and shrink again, which should not switch plans each time.
	if g.frame.Shape.DynamicResolution && g.Varies(name, truth(shrinks)) {
		shrinks = true
	}
	if !shrinks {
		return img
	}
	// The first axis is halved, so that its overshoot stays within a half float.
	narrow := Result{Size: image.Pt(size.X, img.size.Y), Alpha: KeepsAlpha, Unclamped: true}
	img = g.shrinking(name, img, 0, img.size.X/size.X).Set("gain", 0.5).Write(targetBinding, narrow)
	return g.shrinking(name, img, 1, img.size.Y/size.Y).Set("gain", 2).Write(targetBinding, Result{Size: size, Alpha: KeepsAlpha})
}

// shrinking begins the pass along one axis. A mask must not ring, or it would be above 0 outside its shape.
func (g *Graph) shrinking(name string, img Image, axis, ratio int) Node {
	n := g.Node(name, spirv.Builtin("resize")).Read(sourceBinding, img).Loads(4).
		Constant("AXIS", float64(axis)).Constant("TAMED", truth(img.state.IsData() || g.HighRange(img)))
	if ratio >= 128 {
		// One pixel for each invocation keeps within the 65,535 iterations after which Mesa 22 ends its loops.
		n.Tile(image.Pt(8, 8), image.Pt(8, 8))
	}
	return n
}
