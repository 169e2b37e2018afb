package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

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

// evenStrip divides a length into strips of about the longest allowed, so that no core or wave gets a short one. It is
// a multiple of 4.
func evenStrip(length, longest int) int {
	strips := (length + longest - 1) / longest
	return ((length+strips-1)/strips + 3) &^ 3
}

// axisLines is the size of a group that works along an axis.
var axisLines = compute.NewKnob("axis.lines", 64, 8, 32, 128)

// along begins a pass of a kernel that includes axis.glsl, whose invocations
// each make a strip of one line.
func (a axis) along(g *compute.Graph, name, kernel string, img compute.Image, strip int) compute.Node {
	lines := g.Knob(axisLines)
	return kernelOn(g, name, kernel, img).Constant("AXIS", float64(a)).Tile(a.point(strip, lines), image.Pt(lines, 1))
}
