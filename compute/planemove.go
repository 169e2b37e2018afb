package compute

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// This file takes planes through exact moves.

// movePlanes returns the planes of a picture after a move. fields is its order of fields by then, and
// background is opaque colour in the picture's form.
func (g *Graph) movePlanes(name string, p Planes, m Move, fields Fields, background mgl32.Vec4) Planes {
	moved, uncovers := p, uncoversAny(m, p.Images[0].size)
	moved.layout.YUV.Fields = fields
	for i, plane := range p.Images[:p.Count] {
		from, to := p.Info(i), moved.Info(i)
		fill := mgl32.Vec4{float32(from.FromRGB[0].Dot(widened(background))), float32(from.FromRGB[1].Dot(widened(background))), 0, 1}
		if g.keepsSites(name, m, from) {
			moved.Images[i] = g.shifted(name, plane, halvedMove(m, from), uncovers, fill)
			continue
		}
		n := g.Node(name, spirv.Builtin("planes/resite")).Read(sourceBinding, plane).Loads(4).Constant("UNCOVERS", truth(uncovers))
		color := widened(fill)
		moved.Images[i] = resiting(n, m, from, to).Set("background", color[:]...).
			Write(targetBinding, Result{Size: to.Size(m.Size)})
	}
	return moved
}

// keepsSites reports whether a move takes a plane's samples to the new picture's own, so that none is resampled.
// A flip counts, although it leaves co-sited chroma on the other pixel of its pair, as FFmpeg's does.
func (g *Graph) keepsSites(name string, m Move, plane PlaneInfo) bool {
	r := pixel.SourceRect(m)
	keeps := r.Min.X&plane.Halved.X == 0 && r.Min.Y&plane.Halved.Y == 0
	switch {
	case transposes(m):
		return keeps && plane.Halved.X == plane.Halved.Y && !plane.ByFields
	case plane.ByFields:
		keeps = keeps && int(m.Origin[1])%4 == 0 // two rows of each field share a row of chroma
	}
	// A pan would switch plans from frame to frame. Resampling serves any offset, and is exact at an even one.
	pans := m.Right[0] > 0 && m.Down[1] > 0 && plane.Halved != image.Point{} && g.Varies(name, truth(keeps))
	return keeps && !pans
}

// halvedMove returns a move that keeps a plane's sites, in that plane's samples.
func halvedMove(m Move, plane PlaneInfo) Move {
	m.Size = plane.Size(m.Size)
	m.Origin = mgl64.Vec2{math.Ceil(m.Origin[0] / float64(1+plane.Halved.X)), math.Ceil(m.Origin[1] / float64(1+plane.Halved.Y))}
	return m
}

// resiting tells planes/resite.comp where the new samples lie among the old.
func resiting(n Node, m Move, from, to PlaneInfo) Node {
	inSamples := func(pixels mgl64.Vec2) mgl64.Vec2 {
		return mgl64.Vec2{pixels[0] / float64(1+from.Halved.X), pixels[1] / float64(1+from.Halved.Y)}
	}
	site := to.Site()
	origin := inSamples(pixel.SourceAt(m, site[0], site[1]).Sub(from.Site()))
	right, down := inSamples(m.Right.Mul(float64(1+to.Halved.X))), inSamples(m.Down.Mul(float64(1+to.Halved.Y)))
	// Only a quarter turn of 4:2:2 halves an axis that was not, which is then the old picture's y.
	halvesCosited := math.Abs(right[1]) == 2 && to.Cosited.X == 1
	return n.Constant("WIDTH_Y", 1+truth(halvesCosited)).Constant("FIELDS", truth(from.ByFields && !transposes(m))).
		Set("origin", origin[:]...).Set("right", right[:]...).Set("down", down[:]...).Set("swapsFields", truth(swapsFields(m)))
}
