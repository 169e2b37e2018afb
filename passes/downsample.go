package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

var (
	// downsampleColumns is the group that shrinks through shared memory, or 0 for registers.
	downsampleColumns = compute.NewKnob("hdrbloom.downsample.columns", 128, 0, 64, 256)
	downsampleStrip   = axisKnobs{compute.NewKnob("hdrbloom.downsample.strip.x", 8, 512, 64),
		compute.NewKnob("hdrbloom.downsample.strip.y", 8, 32, 64)}
)

// hdrbloom/downsampleblock.comp is unrolled for ratios up to the first, and is worth compiling for
// sources of at least the second's rows.
const maxRatioInRegisters, minUnrolledRows = 4.5, 512

// downsample reduces img under a linear B-spline, or with smooth a quadratic one: see
// spline.glsl. An axis whose length stays is left alone.
func downsample(g *compute.Graph, name string, img compute.Image, size image.Point, smooth bool) compute.Image {
	width, from, result := 2+oneIf(smooth), img.Size(), compute.Result{Size: size}
	ratio, columns := float64(from.X)/float64(size.X), g.Knob(downsampleColumns)
	// The outputs whose splines lie within a group's columns, with one to spare at each end.
	outputs := int(math.Floor(float64(columns-3)/ratio - width + 1))
	switch {
	case from.X == size.X || from.Y == size.Y:
	case outputs >= 4:
		rows, words := cachedRows(g, 8, columns)
		return kernelOn(g, name, "hdrbloom/downsample", img).Constant("WIDTH", width).Constant("COLUMNS", float64(columns)).
			Constant("ROWS", float64(rows)).Constant("WORDS", float64(words)).Set("outputs", float64(outputs)).
			Tile(image.Pt(outputs, rows), image.Pt(columns, 1)).Write(target, result)
	case ratio <= maxRatioInRegisters && from.Y >= minUnrolledRows && !dynamicResolution(g):
		block, lines, strip := int(min(13/ratio, 6)), g.Knob(axisLines), g.Knob(downsampleStrip[axisY])
		return kernelOn(g, name, "hdrbloom/downsampleblock", img).Constant("WIDTH", width).Constant("BLOCK", float64(block)).
			Constant("SIXTEENTHS", math.Floor(16*ratio)).Set("strip", float64(strip)).
			Tile(image.Pt(lines*block, strip), image.Pt(lines, 1)).Write(target, result)
	}
	for _, a := range [...]axis{axisX, axisY} {
		if length := a.of(size); length < a.of(from) {
			strip := max(min(g.Knob(downsampleStrip[a]), maxLoopIterations/4*length/a.of(from)), 1)
			img = a.along(g, name, "hdrbloom/downsampleaxis", img, strip).
				Constant("WIDTH", width).Set("strip", float64(strip)).
				Write(target, compute.Result{Size: a.point(length, (1 - a).of(img.Size()))})
		}
	}
	return img
}
