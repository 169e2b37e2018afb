package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// This file blurs a video's planes.

var (
	planeStrip = compute.NewKnob("planes.blur.strip", 64, 544, 272)
	planeQuads = compute.NewKnob("planes.blur.quads", 1, 2, 4)
)

// onPlane returns the profile of each axis in a plane's own samples.
func (p profile) onPlane(plane compute.PlaneInfo) [2]profile {
	return [2]profile{p.shrunk(1 + plane.Halved.X), p.shrunk(1 + plane.Halved.Y)}
}

func widestRadius(p [2]profile) int { return max(p[axisX].radius(), p[axisY].radius()) }

// convolvePlane is convolve for a plane.
func convolvePlane(g *compute.Graph, name string, names axisNames, img compute.Image, channels int,
	p [2]profile, classes radiusClasses) compute.Image {
	if widestRadius(p) > maxDirect {
		img = wideNode(g, names[axisY], img, axisY, p[axisY]).Quads().Write(target, likeSource)
		return wideNode(g, names[axisX], img, axisX, p[axisX]).Write(target, likeSource)
	}
	radius := image.Pt(classes.of(p[axisX].radius()), classes.of(p[axisY].radius()))
	var across, down [maxDirect + 1]float64
	p[axisX].fill(across[:])
	p[axisY].fill(down[:])
	return quadBlurNode(g, name, img, channels, radius).Quads().Constant("CHANNELS", float64(channels)).
		Constant("RADIUS_X", float64(radius.X)).Constant("RADIUS_Y", float64(radius.Y)).
		Set("weightsX", across[:]...).Set("weightsY", down[:]...).Write(target, likeSource)
}

// quadBlurNode begins a pass of a kernel that includes planes/across.glsl.
func quadBlurNode(g *compute.Graph, name string, img compute.Image, channels int, radius image.Point) compute.Node {
	if g.Knob(separableMethod) == sliding {
		strip, quads, lines := evenStrip(img.Size().Y, g.Knob(planeStrip)), g.Knob(planeQuads), g.Knob(axisLines)
		return filter(g, name, "planes/sliding", img).Constant("QUADS", float64(quads)).
			Set("strip", float64(strip)).Tile(image.Pt(lines*quads, strip), image.Pt(lines, 1))
	}
	const words = 4 // of a quad in shared memory
	columns, apron := groupColumns(g, words), (radius.X*channels+3)/4
	rows := cachedRows(g.Knob(bothAxesRows), columns, words)
	return filter(g, name, "planes/tiled", img).Constant("COLUMNS", float64(columns)).Constant("ROWS", float64(rows)).
		Tile(image.Pt(columns-2*apron, rows), image.Pt(columns, 1))
}
