package compute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/spirv"
)

// A MissingInputError says that a graph reads an input that it was not given.
type MissingInputError struct{ Name string }

func (e *MissingInputError) Error() string { return fmt.Sprintf("the input %q is missing", e.Name) }

func findPort(ports []port, name string) (port, bool) {
	for _, p := range ports {
		if p.name == name {
			return p, true
		}
	}
	return port{}, false
}

type namedImage struct {
	name string
	Image
}

// Name makes img stand for the input of that name from here on, so that an effect
// that reads a further input can be joined to another branch. As data, img is read
// in the encoding of the input that it was made from.
func (g *Graph) Name(name string, img Image) {
	if g.owns(img, name) {
		g.named = append(g.named, namedImage{name, img})
	}
}

func (g *Graph) findNamed(name string) (Image, bool) {
	for _, n := range slices.Backward(g.named) {
		if n.name == name {
			return n.Image, true
		}
	}
	return Image{}, false
}

// Has reports whether the graph has an input of that name.
func (g *Graph) Has(name string) bool {
	_, given := findPort(g.inputs, name)
	_, named := g.findNamed(name)
	return given || named
}

// dataSource returns an input as data, and the port that it came from, if any.
func (g *Graph) dataSource(name string) (Image, port) {
	if img, ok := g.findNamed(name); ok {
		return asData(g.Premultiplied(img, img.stored)), port{}
	}
	img, _ := g.source(name)
	in, _ := findPort(g.inputs, name)
	return asData(img), in
}

// source returns an input as it is stored.
func (g *Graph) source(name string) (Image, Layout) {
	in, ok := findPort(g.inputs, name)
	l := in.Layout
	if !ok {
		g.Fail(&MissingInputError{name})
	} else if err := l.check(); err != nil {
		g.Fail(fmt.Errorf("input %q: %w", name, err))
	}
	if g.err != nil {
		return Image{}, l
	}
	img := Image{build: g.build, size: l.Size, space: l.space(), stored: l.space(), alpha: Opaque}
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
	if img, ok := g.findNamed(name); ok {
		return img
	}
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
	img, _ := g.dataSource(name)
	return g.limit(img)
}

// Depth returns an input as linear depth, where larger is farther. What is not
// finite and positive becomes 65504, the background.
func (g *Graph) Depth(name string) Image {
	img, in := g.dataSource(name)
	k := cmp.Or(in.depth, mgl32.Vec4{cmp.Or(in.DepthScale, 1), 0, 0, 1})
	return g.convert(img, spirv.OpDepth, k[:]...)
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

func (g *Graph) outputLayout(name string) Layout {
	if out, ok := findPort(g.outputs, name); ok {
		return out.Layout
	}
	l := g.first
	l.YUV.Matrix = l.Matrix() // whatever the new height
	return l
}

// OutputStep is the difference between two neighbouring values of the named
// output, where 1 is white. It is 0 if that holds floats.
func (g *Graph) OutputStep(name string) float32 {
	switch l := g.outputLayout(name); {
	case l.host.bits > 0:
		return 1 / float32(int(1)<<l.host.bits-1)
	case l.Format.isFloat():
		return 0
	case l.Format.isYUV() && !l.YUV.FullRange:
		return 1 / float32(int(219)<<max(l.bits()-8, 0))
	default:
		return 1 / float32(int(1)<<max(l.bits(), 8)-1)
	}
}

// Output makes img a result of the graph, converted to the output's layout. A
// format with no alpha gets the picture laid over black.
func (g *Graph) Output(name string, img Image) {
	if !g.owns(img, "Output") {
		return
	}
	l := g.outputLayout(name)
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
	case l.Alpha == Opaque && l.host.image != 0:
		img = g.convert(g.Premultiplied(img, l.space()), spirv.OpLimit, 1, 1)
	case l.Alpha == Premultiplied:
		img = g.withAlpha(g.Premultiplied(img, l.space()))
	default:
		img = g.withAlpha(g.Straight(img, l.space()))
		if l.Alpha != DataAlpha {
			l.Alpha = img.alpha
		}
	}
	if l.host.finish != 0 {
		img = g.convert(img, l.host.finish, l.host.variant)
	}
	if g.err == nil {
		g.add(node{kind: outputNode, name: name, size: l.Size, layout: l, reads: [4]ref{img.node}}, img)
	}
}
