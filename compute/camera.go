package compute

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file tells effects how a picture relates to the camera that took it.

// Placement returns where img lies in the input that it was made from, after all its moves and resizes. The input
// counts as 1 wide and 1 high.
func (g *Graph) Placement(img Image) Move {
	size := img.size
	m := pixel.Stretch(size, size)
	within := func(outer Move) {
		linear := mgl64.Mat2FromCols(outer.Right, outer.Down)
		m.Origin = pixel.SourceAt(outer, m.Origin[0], m.Origin[1])
		m.Right, m.Down = linear.Mul2x1(m.Right), linear.Mul2x1(m.Down)
	}
	for at := img.lastMove; at != 0 && g.owns(img.value, "Placement"); at = g.moves[at-1].previous {
		step := &g.moves[at-1]
		within(pixel.Stretch(step.Size, size))
		within(step.Move)
		size = step.from
	}
	within(pixel.Stretch(image.Pt(1, 1), size))
	return m
}

// A Frustum is what a camera sees.
type Frustum struct {
	Size         mgl64.Vec2 // of the picture at a depth of 1, in depth's units
	Orthographic bool       // whether it has that size at every depth
}

// Frustum returns that of the [HostImage.Projection] that an input was given with, if it has one.
func (g *Graph) Frustum(name string) (Frustum, bool) {
	in, _ := exec.FindPort(g.frame.Inputs, name)
	lens := in.Host.Lens
	return Frustum{mgl64.Vec2{float64(lens[0]), float64(lens[1])}, lens[2] != 0}, lens[1] > 0
}

// lensOf packs a projection's [Frustum]. It is zero for one that has none.
func lensOf(m mgl32.Mat4) mgl32.Vec3 {
	w, orthographic := m.At(3, 2), float32(0)
	if w == 0 {
		w, orthographic = m.At(3, 3), 1
	}
	// A swapchain's rotation may exchange x and y, so each takes the length of its row.
	width, height := m.Row(0).Vec2().Len(), m.Row(1).Vec2().Len()
	if !(width > 0 && height > 0) {
		return mgl32.Vec3{}
	}
	side := 2 * float32(math.Abs(float64(w)))
	return mgl32.Vec3{side / width, side / height, orthographic}
}

// Normals returns an input of unit vectors, and whether it is biased: integer samples hold n/2 + 1/2.
func (g *Graph) Normals(name string) (normals Image, biased bool) {
	source, in := g.dataSource(name)
	return g.signed(source, in), in.Name != "" && !pixel.Describe(in.Format).Float
}
