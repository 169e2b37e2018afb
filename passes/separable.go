package passes

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// An axis is the direction of one pass of a separable filter.
type axis uint32

const (
	across axis = iota
	down
)

// axisNames are the names of an effect's two passes.
type axisNames [2]string

func (a axis) of(size image.Point) int { return [2]int{size.X, size.Y}[a] }

func (a axis) point(along, lines int) image.Point {
	if a == across {
		return image.Pt(along, lines)
	}
	return image.Pt(lines, along)
}

// along returns a pass of a kernel that includes axis.glsl, whose invocations
// each make a strip of one line.
func (a axis) along(g *compute.Graph, name, kernel string, img compute.Image, strip int) compute.Pass {
	lines := tuned(g).lines
	return compute.Pass{
		Name: name, Kernel: spirv.Builtin(kernel), Reads: [4]compute.Image{img},
		Constants: [8]uint32{uint32(a)}, Group: image.Pt(lines, 1), Tile: a.point(strip, lines),
	}
}

// maxDirect is the widest radius that fits registers or shared memory.
const maxDirect = 30

// radiusClasses are the radii that kernels are compiled for. Others are rounded
// up, so that a changing radius needs few pipelines.
var radiusClasses = []int{1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, maxDirect}

func radiusClass(radius int) int {
	at, _ := slices.BinarySearch(radiusClasses, radius)
	return radiusClasses[at]
}

// convolve filters one axis with weight(0) to weight(radius) on either side,
// divided by their sum.
func convolve(g *compute.Graph, name string, img compute.Image, a axis, radius int, weight func(distance int) float64) compute.Image {
	var pass compute.Pass
	var weights []float32
	if radius <= maxDirect {
		pass, weights = directPass(g, name, img, a, radiusClass(radius), false)
	} else {
		const outputs, step = 8, 64 // of long.comp; of the room for its weights
		var numbers []float32
		pass = a.along(g, name, "long", img, outputs)
		pass.Args, numbers = g.Reserve(4 + (radius/step+1)*step)
		numbers[0], weights, pass.Rereads = float32(radius), numbers[4:], true
	}
	total := -weight(0)
	for i := range radius + 1 {
		total += 2 * weight(i)
	}
	for i := range radius + 1 {
		weights[i] = float32(weight(i) / total)
	}
	return g.Dispatch(pass)
}

// directPass returns a pass of a kernel that includes weights.glsl, and the
// weights for the caller to fill in.
func directPass(g *compute.Graph, name string, img compute.Image, a axis, radius int, border bool) (compute.Pass, []float32) {
	t := tuned(g)
	pass := a.along(g, name, "slide", img, t.slideStrip[a])
	pass.Constants = [8]uint32{uint32(a), uint32(radius), flag(border), slideBatch(radius)}
	if g.Tuning() == compute.GPU {
		const lines, segments = 8, 16 // of tile.comp
		outputs, words := 8, 2
		if g.Wide() {
			outputs, words = 4, 4
		}
		pass.Kernel, pass.Constants[3], pass.Constants[4] = spirv.Builtin("tile"), uint32(outputs), uint32(words)
		pass.Group, pass.Tile = image.Pt(lines, segments), a.point(segments*outputs, lines)
	}
	var numbers []float32
	pass.Args, numbers = g.Reserve(4 + radius + 1 + int(flag(border))*2*radius*radius)
	numbers[0] = float32(t.slideStrip[a])
	return pass, numbers[4:]
}

// slideBatch is how many texels slide.comp moves at a time. With a wide window,
// 8 makes so much code that it runs at half the speed.
func slideBatch(radius int) uint32 {
	if radius > 18 {
		return 4
	}
	return 8
}
