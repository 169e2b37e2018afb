package exr

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
)

// firstTwo returns the layer's X and Y, or else its R and G, or else nothing.
func (l *layer) firstTwo() [2]*channel {
	for _, pair := range [][2]*channel{{l.named["X"], l.named["Y"]}, {l.rgba[0], l.rgba[1]}} {
		if pair[0] != nil && pair[1] != nil {
			return pair
		}
	}
	return [2]*channel{}
}

// vectorPass returns the first channel of a layer that is Blender's motion.
func (l *layer) vectorPass() *channel {
	if !l.isPass("vector") {
		return nil
	}
	return l.firstTwo()[0]
}

// selectMotion finds the motion vectors that go with chosen.
// A file that is read only for motion may have them in any layer.
func (s layerSet) selectMotion(sel *selection, chosen *layer, q codec.Request) error {
	pairs := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return s[name].firstTwo()[0] == nil })
	own, candidates := s.pass(chosen, (*layer).vectorPass)
	var from *layer
	switch {
	case !q.Color && q.Layer != "":
		from = chosen
	case own != nil:
		from = s[layerOf(own.fullName)]
	case q.Color:
		if candidates != nil {
			sel.Warn("the file has several Vector passes, so none is used: " + codec.List(candidates))
		}
		return nil
	case len(pairs) == 1 || len(pairs) > 1 && pairs[0] == "":
		from = s[pairs[0]]
	case len(pairs) > 1:
		return codec.Errorf("several layers could be the motion: name one of %s, as in FILE#%s",
			codec.List(pairs), pairs[0])
	}
	if from == nil || from.firstTwo()[0] == nil {
		return codec.Errorf("motion needs the channels R and G, or X and Y")
	}
	sel.motion, sel.motionUp = from.firstTwo(), from.vectorPass() != nil
	return nil
}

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
