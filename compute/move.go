package compute

import (
	"errors"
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
	step := appliedMove{Move: m, from: img.size, previous: img.lastMove, framing: g.framingAfter(img, m)}
	img = g.moved(name, img.CancelUnpremultiply(), m)
	if img.aspect != 0 && transposes(m) {
		img.aspect = 1 / img.aspect
	}
	g.moves = append(g.moves, step)
	img.lastMove = len(g.moves)
	return img
}

// Unchanged is the result of an effect whose parameters make it do nothing. That is img itself, or under
// [Options.NoOptimize] an exact copy in a dispatch of that name.
func (g *Graph) Unchanged(name string, img Image) Image {
	g.frame.Skipped = append(g.frame.Skipped, name)
	if g.Optimized() || !g.owns(img.value, name) {
		return img
	}
	return g.moved(name, img.CancelUnpremultiply(), pixel.Stretch(img.size, img.size))
}

// moved is Move without the record of it.
func (g *Graph) moved(name string, img Image, m Move) Image {
	uncovers := uncoversAny(m, img.size)
	img = g.withAlpha(img)
	if !pixel.IsExact(m) {
		img = g.PremultipliedSigned(img)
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
	result := g.transformVectors(g.shifted(name, img, m, uncovers, background), m)
	result.fields = fieldsAfter(m, img.fields)
	// RGB is kept too, since for a reader that needs it a move costs nothing.
	if p, ok := g.storedPlanes(img); ok && result.Opaque() && g.finerOutputs(&p) < max(len(g.frame.Outputs), 1) {
		background[3], p.moved = 1, true
		return g.WithPlanes(result, g.movePlanes(name, p, m, result.fields, background))
	}
	return result
}

func uncoversAny(m Move, size image.Point) bool {
	return !pixel.IsExact(m) || !pixel.SourceRect(m).In(image.Rectangle{Max: size})
}

func transposes(m Move) bool { return m.Right[0] == 0 && pixel.IsExact(m) }

// swapsFields reports whether an exact move makes even rows of odd ones.
func swapsFields(m Move) bool { return int(pixel.SourceAt(m, 0.5, 0.5)[1]-0.5)&1 == 1 }

// fieldsAfter returns the order of a picture's fields after an exact move.
func fieldsAfter(m Move, f Fields) Fields {
	switch {
	case f == Progressive || transposes(m):
		return Progressive
	case swapsFields(m):
		return TopFirst + BottomFirst - f
	}
	return f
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
	outgrows := uncovers && (m.Size.X > 2*img.size.X || m.Size.Y > 2*img.size.Y)
	d.Move = plan.Move{Moves: true, Outgrows: outgrows, Transposes: img.state.Plane != 0 && transposes(m)}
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
