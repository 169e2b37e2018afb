package compute

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"
)

// Motion returns an input as motion vectors, in its first two channels: where each pixel of
// img was in the frame before, less where it is now, in img's pixels with y down. It has
// img's size, and has been through the same moves. What is not finite becomes 0.
func (g *Graph) Motion(name string, img Image) Image {
	in, _ := findPort(g.inputs, name)
	if _, named := lastNamed(g.named, name); named {
		in = port{}
	}
	scale := cmp.Or(in.MotionScale, [2]float32{1, 1})
	motion := g.vectors(g.Signed(name), mgl64.Mat2{float64(scale[0]), 0, 0, float64(scale[1])})
	motion.role = motionRole
	motion = g.Follow(motion, img)
	if motion.size != img.size && g.err == nil {
		return g.stretched("motion.resize", motion, img.size)
	}
	return motion
}

// turned points the vectors of motion, which has been moved, the way that they now go.
func (g *Graph) turned(img Image, m Move) Image {
	if img.role != motionRole {
		return img
	}
	return g.vectors(img, mgl64.Mat2FromCols(m.Right, m.Down).Inv())
}

func (g *Graph) vectors(img Image, matrix mgl64.Mat2) Image {
	return g.inline("to motion", "ops/vectors").Set("matrix", matrix[:]...).Map(img, KeepsAlpha)
}
