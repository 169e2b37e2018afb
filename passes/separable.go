package passes

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/compute"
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

// along begins a pass of a kernel that includes axis.glsl, whose invocations
// each make a strip of one line.
func (a axis) along(g *compute.Graph, name, kernel string, img compute.Image, strip int) compute.Node {
	lines := tuned(g).lines
	return kernelOn(g, name, kernel, img).Constant("AXIS", float64(a)).Tile(a.point(strip, lines), image.Pt(lines, 1))
}

// maxDirect is the widest radius that fits registers or shared memory.
const maxDirect = 30

// radiusClasses are the radii that kernels are made for, to which others are rounded up.
type radiusClasses []int

// A radius that stays gets a kernel that wastes little, and one that changes gets few.
var steadyRadii, changingRadii = radiusClasses{1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, maxDirect}, radiusClasses{12, maxDirect}

// classesFor returns the classes for an effect's radius. It is asked on every run of a
// builder, whatever the radius.
func classesFor(g *compute.Graph, effect string, radius float64) radiusClasses {
	if g.Varies(effect, radius) {
		return changingRadii
	}
	return steadyRadii
}

func (c radiusClasses) of(radius int) int {
	at, _ := slices.BinarySearch(c, radius)
	return c[at]
}

// convolve filters one axis with weight(0) to weight(radius) on either side,
// divided by their sum.
func convolve(g *compute.Graph, name string, img compute.Image, a axis, radius int, classes radiusClasses, weight func(distance int) float64) compute.Image {
	const outputs, step = 8, 64 // of long.comp; of the room for its weights
	var weights [maxRadius + 2*step]float64
	total := -weight(0)
	for i := range radius + 1 {
		weights[i] = weight(i)
		total += 2 * weights[i]
	}
	for i := range radius + 1 {
		weights[i] /= total
	}
	if radius <= maxDirect {
		class := classes.of(radius)
		return direct(g, name, img, a, class).Set("weights", weights[:class+1]...).Write(target, same)
	}
	room := (radius/step + 1) * step
	return a.along(g, name, "long", img, outputs).Loads(severalLoads).Constant("ROOM", float64(room)).
		Set("reach", float64(radius)).Set("weights", weights[:room]...).Write(target, same)
}

// direct begins a pass of a kernel that includes weights.glsl.
func direct(g *compute.Graph, name string, img compute.Image, a axis, radius int) compute.Node {
	if g.Tuning() == compute.CPU {
		strip := tuned(g).slideStrip[a]
		return a.along(g, name, "slide", img, strip).Constant("RADIUS", float64(radius)).Constant("BATCH", slideBatch(radius)).Set("strip", float64(strip))
	}
	const lines, segments = 8, 16 // of tile.comp
	outputs, words := 8, 2
	if g.Wide() {
		outputs, words = 4, 4
	}
	return kernelOn(g, name, "tile", img).Constant("AXIS", float64(a)).Constant("RADIUS", float64(radius)).
		Constant("OUTPUTS", float64(outputs)).Constant("WORDS", float64(words)).Tile(a.point(segments*outputs, lines), image.Pt(lines, segments))
}

// slideBatch is how many texels slide.comp moves at a time. With a wide window,
// 8 makes so much code that it runs at half the speed.
func slideBatch(radius int) float64 {
	if radius > 18 {
		return 4
	}
	return 8
}
