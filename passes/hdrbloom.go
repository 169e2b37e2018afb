package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// HDRBloom spreads the light above a threshold through a chain of ever smaller
// images, and adds it to the picture. It works in linear light.
type HDRBloom struct {
	Threshold Opt[float64] // 0..65504, default 1
	Knee      Opt[float64] // 0..1 of the threshold, default 0.5
	Intensity Opt[float64] // 0..64, default 0.5
	Radius    Opt[float64] // 0.002..0.25 of the height, default 0.04
	Clamp     Opt[float64] // 0..65504, default 256
}

// Declare implements [Declared].
func (e *HDRBloom) Declare(d *Declaration) {
	d.Effect("hdrbloom", "Makes light above a threshold glow, the same at any resolution.",
		"hdrbloom=intensity=1:radius=0.06")
	d.Number(&e.Threshold, "threshold", 1, 0, 65504, "where the glow begins, in the brightest channel")
	d.Number(&e.Knee, "knee", 0.5, 0, 1, "eases the glow in over this share of the threshold on either side")
	d.Number(&e.Intensity, "intensity", 0.5, 0, 64, "multiplies the glow")
	d.Number(&e.Radius, "radius", 0.04, 0.002, 0.25, "where the glow fades out, as a share of the height")
	d.Number(&e.Clamp, "clamp", 256, 0, 65504, "limits what one pixel gives, against fireflies")
}

// The levels have fixed heights, so each blurs by a fixed share of any picture's
// height, and the radius changes only their weights.
const bloomLevels, coarsestBloom = 7, 8

var upsampleRows = compute.NewKnob("hdrbloom.upsample.rows", 2, 8, 4)

// Add implements [Effect].
func (e HDRBloom) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Intensity.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("hdrbloom", img)
	}
	img = g.Premultiplied(img, compute.Linear)
	size, weights, finest := img.Size(), bloomWeights(e.Radius.Value()), bloomLevels-1
	// A rectangle keeps its whole image's levels while it can, so that the glow does not jump as it changes.
	for ; finest > 0 && coarsestBloom<<finest > min(maxHeight(g, img)/2, size.Y-1); finest-- {
		weights[finest-1] += weights[finest]
	}

	t := e.Threshold.Value()
	knee := t * e.Knee.Value()
	glow := builtin(g, "hdrbloom.threshold", "hdrbloom/threshold").Set("threshold", t).Set("limit", e.Clamp.Value()).
		Set("kneeStart", t-knee).Set("kneeWidth", 2*knee).Set("curvature", 1/(4*knee+1e-9)).
		Inline().Map(img, compute.FiltersAlpha)
	var levels [bloomLevels]compute.Image
	for i := finest; i >= 0; i-- {
		// Smoothing keeps a moving light's glow from pulsing, which only the coarse levels would show.
		glow = downsample(g, "hdrbloom.down", glow, bloomLevel(size, screenAspect(img), i), i < finest && i < bloomLevels-2)
		levels[i] = glow
	}

	share, rows := weights[0], g.Knob(upsampleRows)
	for i := 1; i <= finest; i++ {
		to := levels[i].Size()
		glow = kernelOn(g, "hdrbloom.up", "hdrbloom/upsample", glow).Constant("ROWS", float64(rows)).Set("gain", share).
			Grid(image.Pt(to.X, to.Y/rows)).Write(target, compute.Result{Size: to})
		glow = addNode(g, "hdrbloom.level", levels[i], weights[i]).Inline().Map(glow, compute.FiltersAlpha)
		share = 1
	}
	return addNode(g, "hdrbloom.add", glow, e.Intensity.Value()).Map(img, compute.FiltersAlpha)
}

// bloomWeights share the glow equally among the levels that blur by less than the radius.
func bloomWeights(radius float64) (weights [bloomLevels]float64) {
	total := 0.0
	for i := range weights {
		blur := 1 / float64(int(coarsestBloom)<<i) / radius
		weights[i] = 1 / (1 + blur*blur)
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

// bloomLevel has square pixels as far as the picture's width allows, so that the glow is round on screen.
func bloomLevel(picture image.Point, aspect float64, level int) image.Point {
	height := min(coarsestBloom<<level, picture.Y)
	width := roundSize(aspect * float64(picture.X*height) / float64(picture.Y))
	return image.Pt(min(width, picture.X), height)
}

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
		words := texelWords(g)
		rows := cachedRows(8, columns, words)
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
