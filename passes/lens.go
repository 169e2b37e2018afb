package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
)

// This file finds the camera of an effect that works in the scene's own space.

const defaultFOV = 40

// frustumOf returns the view of the whole input: by a field of view that is set, or else by the host's projection.
// Failing both, it is by the default field of view, and not known.
func frustumOf(g *compute.Graph, fov Opt[float64], aspect float64) (_ compute.Frustum, known bool) {
	if hosts, given := g.Frustum(DepthInput); given && !fov.IsSet() {
		return hosts, true
	}
	height := 2 * math.Tan(fov.Value()*math.Pi/360)
	return compute.Frustum{Size: mgl64.Vec2{aspect * height, height}}, fov.IsSet()
}

// inputAspect is the shape on screen of the input that a picture was made from, before any crop or turn.
func inputAspect(g *compute.Graph, img compute.Image) float64 {
	at := g.Placement(img)
	// One of the picture's pixels is PixelAspect wide and 1 high. These are the input's sides in those units.
	sides := mgl64.Diag2(mgl64.Vec2{img.PixelAspect(), 1}).Mul2(inverse(at))
	return sides.Col(0).Len() / sides.Col(1).Len()
}

// inverse takes an offset in a placement's input to its pixels. Unlike Mat2.Inv, it takes no small matrix for singular.
func inverse(m compute.Move) mgl64.Mat2 {
	return mgl64.Mat2{m.Down[1], -m.Right[1], -m.Down[0], m.Right[0]}.Mul(1 / mgl64.Mat2FromCols(m.Right, m.Down).Det())
}

// raysOf returns the map from a picture's positions to x and y in the camera's space, at a depth of 1.
func raysOf(g *compute.Graph, img compute.Image, view compute.Frustum) compute.Move {
	at, size := g.Placement(img), mgl64.Diag2(view.Size)
	at.Origin, at.Right, at.Down = size.Mul2x1(at.Origin.Sub(mgl64.Vec2{0.5, 0.5})), size.Mul2x1(at.Right), size.Mul2x1(at.Down)
	return at
}

// offsetIn takes an offset in the input's pixels through the flips and turns that a picture has been through.
func offsetIn(g *compute.Graph, img compute.Image, offset mgl32.Vec2) mgl64.Vec2 {
	turn := inverse(g.Placement(img))
	return turn.Col(0).Normalize().Mul(float64(offset[0])).Add(turn.Col(1).Normalize().Mul(float64(offset[1])))
}
