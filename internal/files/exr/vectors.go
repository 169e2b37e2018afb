package exr

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/exr/compress"
)

// A vector is the two planes of a motion vector (velocity) in pixels, with y up. It has to rotate with the
// picture, or a later blur would streak the wrong way.
type vector struct{ x, y *plane }

// vectorsOf returns the motions in a layer that is Blender's Vector pass: one for the
// frame before, and one for the next.
func (r *readPlan) vectorsOf(l *layer) (vectors []vector) {
	if l.vectorPass() == nil {
		return nil
	}
	xyzw := []*channel{l.named["X"], l.named["Y"], l.named["Z"], l.named["W"]}
	for pair := range slices.Chunk(append(xyzw, l.rgba[:]...), 2) {
		x, y := r.planes[pair[0]], r.planes[pair[1]]
		if x != nil && y != nil && x.grid == y.grid && x.Type != compress.Uint && y.Type != compress.Uint {
			vectors = append(vectors, vector{x, y})
		}
	}
	return vectors
}

// rotatedMotion returns a new plane for each that holds motion which the moves have changed.
func (k *passthrough) rotatedMotion() map[*plane]*plane {
	turn := mgl64.Ident2()
	for _, m := range k.moves {
		turn = mgl64.Mat2FromCols(m.Right, m.Down).Inv().Mul2(turn)
	}
	if turn == mgl64.Ident2() {
		return nil
	}
	rotated := map[*plane]*plane{}
	for _, v := range k.motion {
		// A move's y points down, which negates the terms that cross the axes.
		rotated[v.x] = v.combined(v.x, turn.At(0, 0), -turn.At(0, 1))
		rotated[v.y] = v.combined(v.y, -turn.At(1, 0), turn.At(1, 1))
	}
	return rotated
}

// combined returns a plane like another, with a weighted sum of the two components.
func (v vector) combined(like *plane, ofX, ofY float64) *plane {
	sum := *like
	sum.pix = make([]byte, len(like.pix))
	for i := range len(like.pix) / like.Type.Bytes() {
		putFloat(sum.pix[i*like.Type.Bytes():], like.Type, float32(v.x.weighted(i, ofX)+v.y.weighted(i, ofY)))
	}
	return &sum
}

// weighted is sample i times a weight. A weight of 0 gives 0, even for an infinite sample.
func (p *plane) weighted(i int, weight float64) float64 {
	if weight == 0 {
		return 0
	}
	return weight * float64(toFloat(p.pix[i*p.Type.Bytes():], p.Type))
}
