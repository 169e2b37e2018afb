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
	bothAxesColumns = compute.NewKnob("separable.columns", 256, 128, 64)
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

// convolve filters both axes of a picture. A pass over both gets name, and a pass over one gets its entry of names.
func convolve(g *compute.Graph, name string, names axisNames, img compute.Image, p profile, classes radiusClasses) compute.Image {
	if p.radius() > maxDirect {
		img = wideNode(g, names[axisX], img, axisX, p).Write(target, likeSource)
		return wideNode(g, names[axisY], img, axisY, p).Write(target, likeSource)
	}
	var weights [maxDirect + 1]float64
	p.fill(weights[:])
	class := classes.of(p.radius())
	if fitsOneDispatch(g, class) {
		return bothAxesNode(g, name, img, class).Set("weights", weights[:class+1]...).Write(target, likeSource)
	}
	for _, a := range [...]axis{axisX, axisY} {
		img = oneAxisNode(g, names[a], img, a, class).Set("weights", weights[:class+1]...).Write(target, likeSource)
	}
	return img
}

// wideNode begins a pass of separable/wide.comp, which takes any radius.
func wideNode(g *compute.Graph, name string, img compute.Image, a axis, p profile) compute.Node {
	const outputs, step = 8, 64 // of the kernel; of the capacity for its weights
	var weights [maxRadius + 2*step]float64
	p.fill(weights[:])
	capacity := (p.radius()/step + 1) * step
	return a.along(g, name, "separable/wide", img, outputs).Loads(severalLoads).Constant("CAPACITY", float64(capacity)).
		Set("reach", float64(p.radius())).Set("weights", weights[:capacity]...)
}

// sharedWords are the 16 KiB of shared memory that any device has.
const sharedWords = 4096

// texelWords is how many 32-bit words shared.glsl takes for a texel.
func texelWords(g *compute.Graph) int {
	if g.Wide() {
		return 4
	}
	return 2
}

// cachedRows returns how many of the wanted rows fit shared memory.
func cachedRows(wanted, columns, words int) int { return min(wanted, sharedWords/(columns*words)) }

// fitsOneDispatch reports whether both axes of a filter are one dispatch.
func fitsOneDispatch(g *compute.Graph, radius int) bool {
	return g.Knob(separableMethod) == bothAxes && g.Optimized() && radius <= maxBothAxes
}

// groupColumns is the size of a group that filters both axes. A wide one wastes less on its apron, so it is
// taken where the device allows it, and where shared memory still has room for the rows.
func groupColumns(g *compute.Graph, words int) int {
	const everyDevice = 128
	if columns := g.Knob(bothAxesColumns); columns <= min(g.MaxGroup(), max(sharedWords/(words*g.Knob(bothAxesRows)), everyDevice)) {
		return columns
	}
	return everyDevice
}

// bothAxesNode begins the pass of separable/bothaxes.comp.
func bothAxesNode(g *compute.Graph, name string, img compute.Image, radius int) compute.Node {
	words := texelWords(g)
	columns := groupColumns(g, words)
	rows := cachedRows(g.Knob(bothAxesRows), columns, words)
	return filter(g, name, "separable/bothaxes", img).Constant("RADIUS", float64(radius)).
		Constant("COLUMNS", float64(columns)).Constant("OPAQUE", oneIf(img.Opaque())).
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
	const lines, segments = 8, 16 // of separable/tiled.comp
	words := texelWords(g)
	outputs := cachedRows(8, 2*lines*segments, words) // with room for its margins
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
