// Package compute is the pass graph. A builder function declares the graph,
// which is compiled to a [Plan] and then replayed for every frame by a [Program].
// The package knows no effect; package passes has those.
package compute

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"

	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A Graph is what a builder declares its work on, and is valid only while the
// builder runs. The first mistake is kept: later calls do nothing, and the
// program returns it.
type Graph struct {
	options Options
	ports   // as the caller described them
	clock   Clock
	view    int
	past    past

	filtersOnlyHalves bool // of the device
	lacksQuads        bool // likewise

	build      uint64 // tells this run's values from stale ones
	shape      plan.Graph
	parameters []uint32 // of all the nodes
	histories  []declaredHistory
	tables     []*Table
	watched    []watchedValue
	reframings []reframing
	lineage

	drafts       []*draft // the first drafted are in use
	drafted      int
	args         []float32
	named        []named[Image]
	namedBuffers []named[Buffer]
	first        Layout // of the first colour input
	firstImage   Image
	working      Space
	bright       bool // whether a colour input so far has 32-bit floats
	ticks        bool // whether the builder read the clock
	err          error
}

// past is what a run of the builder is told of the frames before it.
type past struct {
	histories []*history
	watched   []watchedValue
}

// An Image is a value in a graph: an input, or the result of a node. It never
// changes; nodes return new ones. It is a picture, or else data, which no
// conversion touches.
type Image struct {
	value
	form
	size    image.Point
	aspect  float32 // of its pixels, or 0 if they are square
	framing int     // see reframing
	stored  Space   // that of the input it was made from

	checkpoint int // see lineage

	// Under DataAlpha, alphaFrom is the node whose fourth channel is the image's
	// alpha, and holdsAlpha is whether its own is the same.
	alphaFrom  plan.Ref
	holdsAlpha bool
}

// failed is the result of a call on a graph that has failed. It has a size, so that an
// effect need not check after each call before it divides by one.
var failed = Image{size: image.Pt(1, 1)}

// A value is a node of one run of a builder.
type value struct {
	build uint64
	node  plan.Ref
}

// A form says what an image's numbers mean.
type form struct {
	space Space
	alpha Alpha
	hdr   bool // it comes from [HDRVideo]
	coding
	delivered bool // the coding is its output's

	glows bool // it comes from a premultiplied input, so colour above alpha is light
	held  bool // it counts as straight, but its texels are still premultiplied

	format spirv.ImageFormat // of data
	role   role
	signed bool // the data is never clamped
}

// Size returns the image's width and height.
func (img Image) Size() image.Point { return img.size }

// Opaque reports whether the image's fourth channel is no coverage: it is 1, or data.
func (img Image) Opaque() bool { return img.alpha == Opaque || img.alpha == DataAlpha }

func (img Image) content() plan.Content { return plan.Content{Size: img.size, Format: img.format} }

var builds atomic.Uint64

// run declares the graph afresh, in the memory of its last run.
func (g *Graph) run(build func(*Graph)) error {
	lineage := g.emptied()
	*g = Graph{
		options: g.options, ports: g.ports, clock: g.clock, view: g.view, past: g.past, filtersOnlyHalves: g.filtersOnlyHalves, build: builds.Add(1),
		lacksQuads: g.lacksQuads,
		shape:      plan.Graph{Nodes: append(g.shape.Nodes[:0], plan.Node{}), Warnings: g.shape.Warnings[:0], Roomy: g.room() != image.Point{}},
		parameters: g.parameters[:0], histories: g.histories[:0], tables: g.tables[:0], watched: g.watched[:0], reframings: g.reframings[:0],
		drafts: g.drafts, args: g.args[:0], named: g.named[:0], namedBuffers: g.namedBuffers[:0],
	}
	g.lineage = lineage
	build(g)
	for _, d := range g.drafts[:g.drafted] {
		d.checkWrites()
	}
	if !slices.ContainsFunc(g.shape.Nodes, func(n plan.Node) bool { return n.Kind == plan.OutputNode }) {
		g.Fail(errors.New("the graph has no output: call Graph.Output"))
	}
	return g.err
}

// Fail makes the graph fail with err, unless it already has.
func (g *Graph) Fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// Err returns the first mistake so far.
func (g *Graph) Err() error { return g.err }

// Optimized reports whether an effect may skip or merge its steps.
func (g *Graph) Optimized() bool { return !g.options.NoOptimize }

// AnySize reports whether the inputs' sizes are stand-ins, which no effect should refuse.
func (g *Graph) AnySize() bool { return g.options.AnySize }

// HighRange reports whether img is linear light from floats or from HDR, and so may have any contrast.
func (g *Graph) HighRange(img Image) bool {
	return img.space == Linear && g.firstImage.kind != standardLight
}

// Wide reports whether intermediate images hold 32-bit floats, not halves.
func (g *Graph) Wide() bool { return g.shape.Wide }

// owns reports whether the graph is sound and made v in this run.
func (g *Graph) owns(v value, user string) bool {
	if g.err == nil && (v.node == 0 || v.build != g.build) {
		g.Fail(fmt.Errorf("%s was given an image or a buffer that this run of the builder did not make", user))
	}
	return g.err == nil
}

func (g *Graph) add(n plan.Node) value {
	g.shape.Nodes = append(g.shape.Nodes, n)
	return value{g.build, plan.Ref(len(g.shape.Nodes) - 1)}
}

// addImage appends a node that has img's size and form, and returns its image.
func (g *Graph) addImage(h plan.Head, img Image) Image {
	h.Content = img.content()
	img.value = g.add(plan.Node{Head: h})
	return img
}

// find returns the first node of a kind and a name, or 0.
func (g *Graph) find(kind plan.Kind, name string) plan.Ref {
	for i := range g.shape.Nodes {
		if n := &g.shape.Nodes[i]; n.Kind == kind && n.Name == name {
			return plan.Ref(i)
		}
	}
	return 0
}
