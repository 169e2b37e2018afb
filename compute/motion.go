package compute

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/colorstate"
)

// Motion returns an input as a velocity buffer. Its first two channels hold each pixel's previous position
// minus its current one, in img's pixels with y down. It has img's size,
// and has been through the same moves. What is not finite becomes 0.
func (g *Graph) Motion(name string, img Image) Image {
	source, in := g.dataSource(name)
	scale := cmp.Or(in.MotionScale, [2]float32{1, 1})
	motion := g.vectors(g.signed(source, in), mgl64.Mat2{float64(scale[0]), 0, 0, float64(scale[1])})
	motion.state.Role = colorstate.Motion
	motion = g.Follow(motion, img)
	if motion.size != img.size && g.err == nil {
		return g.resampleTo("motion.resize", motion, img.size)
	}
	return motion
}

// transformVectors points the vectors of motion, which has been moved, the way that they now go.
func (g *Graph) transformVectors(img Image, m Move) Image {
	if img.state.Role != colorstate.Motion {
		return img
	}
	return g.vectors(img, mgl64.Mat2FromCols(m.Right, m.Down).Inv())
}

func (g *Graph) vectors(img Image, matrix mgl64.Mat2) Image {
	return g.inline("to motion", "ops/vectors").Set("matrix", matrix[:]...).Map(img, KeepsAlpha)
}
