package compute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A MissingInputError says that a graph reads an input that it was not given.
type MissingInputError struct{ Name string }

func (e *MissingInputError) Error() string { return fmt.Sprintf("the input %q is missing", e.Name) }

type named[T Image | Buffer] struct {
	name  string
	value T
}

func lastNamed[T Image | Buffer](all []named[T], name string) (none T, found bool) {
	for _, n := range slices.Backward(all) {
		if n.name == name {
			return n.value, true
		}
	}
	return none, false
}

// Name makes img stand for the input of that name from here on, so that an effect
// that reads a further input can be joined to another branch. As data, a picture is
// read in the encoding of the input that it was made from.
func (g *Graph) Name(name string, img Image) {
	if g.owns(img.value, name) {
		g.named = append(g.named, named[Image]{name, img})
	}
}

// Has reports whether the graph has an input of that name.
func (g *Graph) Has(name string) bool {
	_, given := findPort(g.inputs, name)
	_, named := lastNamed(g.named, name)
	return given || named
}

// source returns an input as it is stored.
func (g *Graph) source(name string) (Image, port) {
	in, ok := findPort(g.inputs, name)
	if !ok {
		g.Fail(&MissingInputError{name})
	} else if err := pixel.Check(in.Layout); err != nil {
		g.Fail(fmt.Errorf("input %q: %w", name, err))
	}
	if g.err != nil {
		return failed, in
	}
	img := Image{size: in.Size, stored: spaceOf(in.Layout), form: form{space: spaceOf(in.Layout), alpha: Opaque, hdr: in.Transfer == HDRVideo, coding: codingOf(in.Layout)}}
	if pixel.Describe(in.Format).HasAlpha() {
		img.alpha, img.glows = min(in.Alpha, Opaque), in.Alpha == Premultiplied
	}
	img = img.WithPixelAspect(float64(in.PixelAspect))
	if at := g.find(plan.InputNode, name); at != 0 {
		img.value = value{g.build, at}
		return img, in
	}
	return g.addImage(plan.Head{Kind: plan.InputNode, Name: name, Port: in.planned()}, img), in
}

// Input returns a colour input. The first one read sets the working space, and
// the default layout of the outputs. Later ones are [Graph.Matched] to it.
func (g *Graph) Input(name string) Image {
	if img, ok := lastNamed(g.named, name); ok {
		return img
	}
	img, in := g.source(name)
	if in.Format == Gray32F {
		g.Fail(fmt.Errorf("input %q: a %v frame can be depth or a mask, but not colour", name, in.Format))
	}
	if g.err != nil {
		return failed
	}
	if g.first == (Layout{}) {
		g.first, g.firstImage = in.Layout, img
	}
	g.shape.Wide = g.shape.Wide || pixel.Bits(in.Layout) > 10 && in.Format != RGBA16F
	g.bright = g.bright || in.Format == RGBA32F
	if img.alpha == DataAlpha {
		img.alphaFrom, img.holdsAlpha = img.node, true
	}
	img = g.received(img, in.Layout)
	if g.err != nil || g.shape.Nodes[g.firstImage.node].Name == name {
		return img
	}
	return g.Matched(img, g.firstImage)
}

// dataSource returns an input to be read as data, and the port that it came from, if any.
func (g *Graph) dataSource(name string) (Image, port) {
	if img, ok := lastNamed(g.named, name); ok {
		return g.Premultiplied(img, img.stored), port{}
	}
	return g.source(name)
}

// red returns an image's first channel as data that stays within an effect's range.
func red(img Image) Image {
	return Image{value: img.value, size: img.size, framing: img.framing, form: form{space: data, alpha: Opaque, format: spirv.R32F}}
}

// Data returns the red of an input that is no colour, such as a mask. It is
// clamped to 0..65504 and never converted.
func (g *Graph) Data(name string) Image {
	img, _ := g.dataSource(name)
	return g.limitToHalves(red(img))
}

// Depth returns an input as linear depth, where larger is farther. What is not
// finite and positive becomes 65504, the background.
func (g *Graph) Depth(name string) Image {
	img, in := g.dataSource(name)
	k := cmp.Or(in.depth, mgl32.Vec4{cmp.Or(in.DepthScale, 1), 0, 0, 1})
	img = g.conversion("to depth", spirv.OpDepth).setInOrder(k[:]).Map(red(img), KeepsAlpha)
	img.role = depthRole
	return img
}

var floatData = map[Format]spirv.ImageFormat{RGBA16F: spirv.RGBA16F, RGBA32F: spirv.RGBA32F, Gray32F: spirv.R32F}

// Signed returns an input as data with all of its channels, such as motion vectors or
// normals. It is never clamped or converted. Integer samples are read as 0 to 1.
func (g *Graph) Signed(name string) Image {
	img, in := g.dataSource(name)
	if img.signed || g.err != nil {
		return img
	}
	format, asStored := floatData[in.Format]
	img = Image{value: img.value, size: img.size, framing: img.framing, form: form{space: data, alpha: Opaque, format: cmp.Or(format, img.format, spirv.RGBA32F), signed: true}}
	if asStored {
		return img
	}
	return g.narrow(img) // so that any copy of it has 32 bits
}

// AlphaData returns an image's alpha as data, if it is [DataAlpha].
func (g *Graph) AlphaData(img Image) (Image, bool) {
	if !g.owns(img.value, "AlphaData") || img.alpha != DataAlpha {
		return Image{}, false
	}
	return g.conversion("alpha as data", spirv.OpSpreadAlpha).Map(red(g.alphaSource(img)), KeepsAlpha), true
}
