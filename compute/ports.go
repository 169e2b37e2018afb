package compute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/spirv"
)

// A MissingInputError says that a graph reads an input that it was not given.
type MissingInputError struct{ Name string }

func (e *MissingInputError) Error() string { return fmt.Sprintf("the input %q is missing", e.Name) }

func findPort(ports []port, name string) (Layout, bool) {
	for _, p := range ports {
		if p.name == name {
			return p.Layout, true
		}
	}
	return Layout{}, false
}

// Has reports whether the graph was given the named input.
func (g *Graph) Has(name string) bool {
	_, ok := findPort(g.inputs, name)
	return ok
}

// source returns an input as it is stored.
func (g *Graph) source(name string) (Image, Layout) {
	l, ok := findPort(g.inputs, name)
	if !ok {
		g.Fail(&MissingInputError{name})
	} else if err := l.check(); err != nil {
		g.Fail(fmt.Errorf("input %q: %w", name, err))
	}
	if g.err != nil {
		return Image{}, l
	}
	img := Image{build: g.build, size: l.Size, space: l.space(), alpha: Opaque}
	if l.Format.hasAlpha() {
		img.alpha = l.Alpha
	}
	if at := g.find(inputNode, name); at != 0 {
		img.node = at
		return img, l
	}
	return g.add(node{kind: inputNode, name: name, size: l.Size, layout: l}, img), l
}

func (g *Graph) find(kind nodeKind, name string) ref {
	return ref(max(slices.IndexFunc(g.nodes, func(n node) bool { return n.kind == kind && n.name == name }), 0))
}

// Input returns a colour input. The first one read sets the working space, and
// the default layout of the outputs.
func (g *Graph) Input(name string) Image {
	img, l := g.source(name)
	if l.Format == Gray32F {
		g.Fail(fmt.Errorf("input %q: a %v frame can be depth or a mask, but not colour", name, l.Format))
	}
	if g.err != nil {
		return Image{}
	}
	if g.first == (Layout{}) {
		g.first = l
	}
	g.wide = g.wide || l.bits() > 10 && l.Format != RGBA16F
	if img.alpha == DataAlpha {
		img.alphaFrom, img.holdsAlpha = img.node, true
	}
	if l.Format.isFloat() {
		img = g.limit(img)
	}
	return img
}

// Data returns the red of an input that is no colour, such as a mask. It is
// clamped to 0..65504 and never converted.
func (g *Graph) Data(name string) Image {
	img, _ := g.source(name)
	return g.limit(asData(img))
}

// Depth returns an input as linear depth, where larger is farther. What is not
// finite and positive becomes 65504, the background.
func (g *Graph) Depth(name string) Image {
	img, l := g.source(name)
	return g.convert(asData(img), spirv.OpDepth, cmp.Or(l.DepthScale, 1), 0, 0, 1)
}

// AlphaData returns an image's alpha as data, if it is [DataAlpha].
func (g *Graph) AlphaData(img Image) (Image, bool) {
	if !g.owns(img, "AlphaData") || img.alpha != DataAlpha {
		return Image{}, false
	}
	img.node, img.size = img.alphaFrom, g.nodes[img.alphaFrom].size
	return g.convert(asData(img), spirv.OpSpreadAlpha), true
}

func asData(img Image) Image {
	return Image{build: img.build, node: img.node, size: img.size, space: data, alpha: Opaque}
}

// Output makes img a result of the graph, converted to the output's layout. A
// format with no alpha gets the picture laid over black.
func (g *Graph) Output(name string, img Image) {
	if !g.owns(img, "Output") {
		return
	}
	l, ok := findPort(g.outputs, name)
	if !ok {
		l = g.first
		l.YUV.Matrix = l.Matrix() // whatever the new height
	}
	l.Size = img.size
	if err := l.check(); err != nil {
		g.Fail(fmt.Errorf("output %q: %w", name, err))
	}
	if g.find(outputNode, name) != 0 {
		g.Fail(fmt.Errorf("the output %q is declared twice", name))
	}

	switch {
	case !l.Format.hasAlpha():
		img = g.Premultiplied(img, l.space())
	case l.Alpha == Premultiplied:
		img = g.withAlpha(g.Premultiplied(img, l.space()))
	default:
		img = g.withAlpha(g.Straight(img, l.space()))
		if l.Alpha != DataAlpha {
			l.Alpha = img.alpha
		}
	}
	if g.err == nil {
		g.add(node{kind: outputNode, name: name, size: l.Size, layout: l, reads: [4]ref{img.node}}, img)
	}
}
