package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

var (
	// shrinkColumns is the group that shrinks both axes at once, or 0 for an axis at a time.
	shrinkColumns = compute.NewKnob("shrink.columns", 128, 0, 64, 256)
	shrinkStrip   = axisKnobs{compute.NewKnob("shrink.strip.x", 8, 512, 64), compute.NewKnob("shrink.strip.y", 8, 32, 128)}
)

// shrink reduces img under a linear B-spline, or with smooth a quadratic one: see spline.glsl.
func shrink(g *compute.Graph, name string, img compute.Image, size image.Point, smooth bool) compute.Image {
	width, from := 2+flag(smooth), img.Size()
	// The outputs whose splines lie within a group's columns, with one to spare at each end.
	columns := g.Knob(shrinkColumns)
	outputs := int(math.Floor(float64((columns-3)*size.X)/float64(from.X) - width + 1))
	if from.X > size.X && from.Y > size.Y && outputs >= 4 {
		rows, words := cachedRows(g)
		return kernelOn(g, name, "shrink", img).Constant("WIDTH", width).Constant("COLUMNS", float64(columns)).
			Constant("ROWS", float64(rows)).Constant("WORDS", float64(words)).Set("outputs", float64(outputs)).
			Tile(image.Pt(outputs, rows), image.Pt(columns, 1)).Write(target, compute.Result{Size: size})
	}
	for _, a := range [...]axis{across, down} {
		if length := a.of(size); length < a.of(from) {
			strip := max(min(g.Knob(shrinkStrip[a]), mostTurns/4*length/a.of(from)), 1)
			img = a.along(g, name, "shrinkaxis", img, strip).Constant("WIDTH", width).Set("strip", float64(strip)).
				Write(target, compute.Result{Size: a.point(length, (1 - a).of(img.Size()))})
		}
	}
	return img
}
