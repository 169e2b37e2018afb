package passes

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/compute"
)

// The methods of a filter with a radius up to maxDirect.
const (
	sliding  = iota // an axis at a time, through registers
	tiled           // an axis at a time, through shared memory
	bothAxes        // both axes at once where they fit, and else tiled
)

var (
	separableMethod = compute.NewKnob("separable.method", bothAxes, sliding, tiled)
	bothAxesColumns = compute.NewKnob("separable.columns", 128, 128, 64, 256)
	bothAxesRows    = compute.NewKnob("separable.rows", 8, 8, 4, 16)
	slideStrip      = axisKnobs{compute.NewKnob("separable.strip.x", 256, 2048, 64),
		compute.NewKnob("separable.strip.y", 256, 1088, 64)}
)

// The widest radius that fits registers or shared memory, and the widest for which a
// group's outer columns cost less than a second dispatch.
const maxDirect, maxBothAxes = 30, 18

// radiusClasses are the radii that kernels are made for, to which others are rounded up.
type radiusClasses []int

// A steady radius gets a kernel that wastes little. An animated one is rounded up further, so it needs few pipelines.
var (
	steadyRadii   = radiusClasses{1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, maxDirect}
	changingRadii = [...]radiusClasses{sliding: {12, maxDirect}, tiled: {12, maxDirect},
		bothAxes: {6, maxBothAxes, maxDirect}}
)

// classesFor returns the classes for an effect's radius. Call it on every run of a
// builder, even for a radius of 0, so that it sees the radius change.
func classesFor(g *compute.Graph, effect string, radius float64) radiusClasses {
	if g.Varies(effect, radius) {
		return changingRadii[g.Knob(separableMethod)]
	}
	return steadyRadii
}

func (c radiusClasses) of(radius int) int {
	at, _ := slices.BinarySearch(c, radius)
	return c[at]
}

// convolve filters both axes with weight(0) to weight(radius) on either side, divided by
// their sum. A pass over both axes gets name, and a pass over one gets its entry of names.
func convolve(g *compute.Graph, name string, names axisNames, img compute.Image, radius int,
	classes radiusClasses, weight func(distance int) float64) compute.Image {
	const outputs, step = 8, 64 // of separable/wide.comp; of the capacity for its weights
	var weights [maxRadius + 2*step]float64
	total := -weight(0)
	for i := range radius + 1 {
		weights[i] = weight(i)
		total += 2 * weights[i]
	}
	for i := range radius + 1 {
		weights[i] /= total
	}
	class := classes.of(min(radius, maxDirect))
	if fitsOneDispatch(g, class) {
		return bothAxesNode(g, name, img, class).Set("weights", weights[:class+1]...).Write(target, likeSource)
	}
	for _, a := range [...]axis{axisX, axisY} {
		if radius <= maxDirect {
			img = oneAxisNode(g, names[a], img, a, class).Set("weights", weights[:class+1]...).Write(target, likeSource)
			continue
		}
		capacity := (radius/step + 1) * step
		img = a.along(g, names[a], "separable/wide", img, outputs).
			Loads(severalLoads).Constant("CAPACITY", float64(capacity)).
			Set("reach", float64(radius)).Set("weights", weights[:capacity]...).Write(target, likeSource)
	}
	return img
}

// cachedRows returns how many of the wanted rows fit the 16 KiB of shared memory that any
// device has, and how many 32-bit words shared.glsl takes for a texel.
func cachedRows(g *compute.Graph, wanted, columns int) (rows, words int) {
	words = 2
	if g.Wide() {
		words = 4
	}
	return min(wanted, 4096/(columns*words)), words
}

// fitsOneDispatch reports whether both axes of a filter are one dispatch.
func fitsOneDispatch(g *compute.Graph, radius int) bool {
	return g.Knob(separableMethod) == bothAxes && g.Optimized() && radius <= maxBothAxes
}

// bothAxesNode begins the pass of separable/bothaxes.comp.
func bothAxesNode(g *compute.Graph, name string, img compute.Image, radius int) compute.Node {
	columns := g.Knob(bothAxesColumns)
	rows, words := cachedRows(g, g.Knob(bothAxesRows), columns)
	return filter(g, name, "separable/bothaxes", img).Constant("RADIUS", float64(radius)).
		Constant("COLUMNS", float64(columns)).
		Constant("ROWS", float64(rows)).Constant("WORDS", float64(words)).
		Tile(image.Pt((columns-2*radius)/rows*rows, rows), image.Pt(columns, 1))
}

// oneAxisNode begins a pass of a kernel that includes weights.glsl.
func oneAxisNode(g *compute.Graph, name string, img compute.Image, a axis, radius int) compute.Node {
	if g.Knob(separableMethod) == sliding {
		strip := g.Knob(slideStrip[a])
		return a.along(g, name, "separable/sliding", img, strip).Constant("RADIUS", float64(radius)).
			Constant("BATCH", slideBatch(radius)).Set("strip", float64(strip))
	}
	const lines, segments = 8, 16                        // of separable/tiled.comp
	outputs, words := cachedRows(g, 8, 2*lines*segments) // with room for its margins
	return kernelOn(g, name, "separable/tiled", img).Constant("AXIS", float64(a)).Constant("RADIUS", float64(radius)).
		Constant("OUTPUTS", float64(outputs)).Constant("WORDS", float64(words)).
		Tile(a.point(segments*outputs, lines), image.Pt(lines, segments))
}

// slideBatch is how many texels separable/sliding.comp moves at a time. With a wide window,
// 8 makes so much code that it runs at half the speed.
func slideBatch(radius int) float64 {
	if radius > 18 {
		return 4
	}
	return 8
}

// An axis is the direction of one pass of a separable filter.
type axis uint32

const (
	axisX axis = iota
	axisY
)

// axisNames are the names of an effect's two passes.
type axisNames [2]string

func (a axis) of(size image.Point) int { return [2]int{size.X, size.Y}[a] }

func (a axis) point(along, lines int) image.Point {
	if a == axisX {
		return image.Pt(along, lines)
	}
	return image.Pt(lines, along)
}

// axisKnobs are a tuning knob for each axis. Many set a strip, the run of pixels that one
// invocation makes: a long strip wastes fewer loads, and a short one gives more parallelism.
type axisKnobs [2]*compute.Knob

func knobPoint(g *compute.Graph, k axisKnobs) image.Point {
	return image.Pt(g.Knob(k[axisX]), g.Knob(k[axisY]))
}

// axisLines is the size of a group that works along an axis.
var axisLines = compute.NewKnob("axis.lines", 64, 8, 32, 128)

// along begins a pass of a kernel that includes axis.glsl, whose invocations
// each make a strip of one line.
func (a axis) along(g *compute.Graph, name, kernel string, img compute.Image, strip int) compute.Node {
	lines := g.Knob(axisLines)
	return kernelOn(g, name, kernel, img).Constant("AXIS", float64(a)).Tile(a.point(strip, lines), image.Pt(lines, 1))
}
