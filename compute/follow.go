package compute

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// An appliedMove is a move that a picture has been through.
type appliedMove struct {
	Move
	from     image.Point // the picture's size before
	previous int         // the move before, as in [Image.lastMove]

	framing Framing // of the result, or zero: see [Graph.Framing]
	resizes bool    // whether a filter stretched a rectangle, and so uncovered nothing
}

// followed is what [Graph.Follow] has made of an image. Later readers go on from it, so that a
// chain's cost grows with its length and not with the square of that.
type followed struct{ source, result Image }

// Follow takes depth, a mask, motion or an earlier picture through the moves that img has been
// through since, whatever its own size. What a move uncovers is background in depth, and 0 in other data.
func (g *Graph) Follow(follower, img Image) Image {
	if img.lastMove == follower.lastMove || !g.owns(follower.value, "Follow") || !g.owns(img.value, "Follow") {
		return follower
	}
	for at := img.lastMove; at != follower.lastMove; at = g.moves[at-1].previous {
		if at == 0 {
			return follower // it is from another branch
		}
	}
	follower = follower.CancelUnpremultiply()
	result := g.follow(follower, img.lastMove)
	if g.err == nil {
		g.followed = append(g.followed, followed{follower, result})
	}
	return result
}

func (g *Graph) follow(img Image, move int) Image {
	if img.lastMove == move {
		return img
	}
	for i := range g.followed {
		if f := &g.followed[i]; f.result.lastMove == move && g.sameImage(f.source, img) {
			return f.result
		}
	}
	step := g.moves[move-1]
	m := step.Move
	img = g.follow(img, step.previous)
	switch {
	case step.resizes:
		img = g.resample("follow.resize", img, m, step.from)
		img.lastMove = move
		return img
	case g.err != nil || img.size == step.from:
	case pixel.IsExact(m) && pixel.SourceRect(m) == image.Rectangle{Max: step.from}:
		// A flip or a rotation of the whole picture works at any size.
		m.Origin[0] = m.Origin[0] / float64(step.from.X) * float64(img.size.X)
		m.Origin[1] = m.Origin[1] / float64(step.from.Y) * float64(img.size.Y)
		m.Size = img.size
		if m.Right[0] == 0 {
			m.Size = image.Pt(m.Size.Y, m.Size.X)
		}
	default:
		img = g.resampleTo("follow.resize", img, step.from)
	}
	img = g.moved("follow", img, m)
	img.lastMove = move
	return img
}

// sameImage reports whether two images are one, or were made from one by the same per-pixel operations,
// as the results of two calls of [Graph.Depth] are.
func (g *Graph) sameImage(a, b Image) bool {
	uniforms := func(n *plan.Node) []uint32 { return g.frame.Parameters[n.Args.At:][:n.Args.Count] }
	for a.node != b.node {
		x, y := g.at(a.node), g.at(b.node)
		if x.Kind != plan.OperationNode || len(x.Reads)+len(y.Reads) > 0 {
			return false
		}
		head := y.Head
		head.From, head.Args = x.From, x.Args
		if head != x.Head || !slices.Equal(x.Constants, y.Constants) || !slices.Equal(uniforms(x), uniforms(y)) {
			return false
		}
		a.node, b.node = x.From, y.From
	}
	return a == b
}

func (g *Graph) resampleTo(name string, img Image, size image.Point) Image {
	return g.resample(name, img, pixel.Stretch(size, size), size)
}

// resample stretches img over a picture of some size, and that by a move which keeps its axes.
func (g *Graph) resample(name string, img Image, m Move, picture image.Point) Image {
	shown := func(length int, step float64) int { return int(min(max(math.Round(float64(length)/step), 1), MaxSide)) }
	img = g.Prefiltered(name, g.PremultipliedSigned(img), image.Pt(shown(picture.X, m.Right[0]), shown(picture.Y, m.Down[1])))
	stretch := pixel.Stretch(img.size, picture)
	m.Origin = pixel.SourceAt(stretch, m.Origin[0], m.Origin[1])
	m.Right[0], m.Down[1] = m.Right[0]*stretch.Right[0], m.Down[1]*stretch.Down[1]
	return g.transformVectors(g.warped(name, img, m, false, mgl32.Vec4{}), m)
}

// noteMoves records, for [Program.Moves], the moves from the first colour input to an output.
func (g *Graph) noteMoves(output string, img Image) {
	start, size := len(g.frame.Moves), img.size
	note := func(m Move) { g.frame.Moves = append(g.frame.Moves, exec.OutputMove{Output: output, Move: m}) }
	for at := img.lastMove; at != 0; at = g.moves[at-1].previous {
		step := g.moves[at-1]
		if step.Size != size {
			note(pixel.Stretch(step.Size, size))
		}
		note(step.Move)
		size = step.from
	}
	if g.first.Size != size {
		note(pixel.Stretch(g.first.Size, size))
	}
	slices.Reverse(g.frame.Moves[start:])
}
