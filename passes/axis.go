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

// axisKnobs are a number for each axis. Where that is a strip, the pixels that one
// invocation walks, a longer one wastes fewer loads and a shorter one makes more invocations.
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
