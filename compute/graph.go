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

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/spirv"
)

// A Graph is what a builder declares its work on, and is valid only while the
// builder runs. The first mistake is kept: later calls do nothing, and the
// program returns it.
type Graph struct {
	options         Options
	inputs, outputs []port // as the caller described them
	past            []*history
	clock           Clock

	build     uint64 // tells this run's images from stale ones
	nodes     []node
	numbers   []float32
	histories []historyShape
	first     Layout // of the first colour input
	tables    []*Table
	named     []namedImage
	working   Space
	wide      bool
	ticks     bool // whether the builder read the clock
	err       error
}

// A port is a named input or output.
type port struct {
	name string
	Layout
	depth mgl32.Vec4 // the numbers of OpDepth, for a host's depth attachment
}

// An Image is a value in a graph: an input, or the result of a node. It never
// changes; nodes return new ones.
type Image struct {
	build  uint64
	node   ref
	size   image.Point
	space  Space
	alpha  Alpha
	stored Space // that of the input it was made from

	// Under DataAlpha, alphaFrom is the node whose fourth channel is the image's
	// alpha, and holdsAlpha is whether its own is the same.
	alphaFrom  ref
	holdsAlpha bool
}

// Size returns the image's width and height.
func (img Image) Size() image.Point { return img.size }

// Opaque reports whether the image's fourth channel is no coverage: it is 1, or data.
func (img Image) Opaque() bool { return img.alpha == Opaque || img.alpha == DataAlpha }

// A ref is an index into a graph's nodes. The first node is a blank, so 0 is none.
type ref int32

type nodeKind uint8

const (
	inputNode nodeKind = iota + 1
	historyNode
	pixelNode
	passNode
	outputNode
)

// A node holds all that a plan depends on and nothing else, so two graphs with
// equal nodes differ only in their numbers.
type node struct {
	kind  nodeKind
	name  string
	size  image.Point
	data  bool   // one channel that is no colour
	reads [4]ref // a pixel node's are its image and its operand
	args  Args

	layout  Layout // of an input or output
	history int    // index into histories, for a history node and for OpRemember

	op     spirv.Op
	inline bool
	table  *Table

	kernel      *spirv.Module
	group, tile image.Point
	constants   [8]uint32
	rereads     bool
	result      uint32 // result bits
}

var builds atomic.Uint64

// run declares the graph afresh, in the memory of its last run.
func (g *Graph) run(build func(*Graph)) error {
	g.build, g.first, g.wide, g.err = builds.Add(1), Layout{}, false, nil
	g.nodes, g.numbers, g.histories = append(g.nodes[:0], node{}), g.numbers[:0], g.histories[:0]
	g.tables, g.named, g.ticks, g.working = g.tables[:0], g.named[:0], false, Working
	build(g)
	if !slices.ContainsFunc(g.nodes, func(n node) bool { return n.kind == outputNode }) {
		g.Fail(errors.New("the graph has no output: call Graph.Output"))
	}
	return g.err
}

func (g *Graph) sameShape(other *Graph) bool {
	return g.wide == other.wide && slices.Equal(g.nodes, other.nodes) && slices.Equal(g.histories, other.histories)
}

// Fail makes the graph fail with err, unless it already has.
func (g *Graph) Fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// Err returns the first mistake so far.
func (g *Graph) Err() error { return g.err }

// Tuning is [GPU] or [CPU]: the kind of device that kernels should suit.
func (g *Graph) Tuning() Tuning { return g.options.Tuning }

// Optimized reports whether an effect may skip or merge its steps.
func (g *Graph) Optimized() bool { return !g.options.NoOptimize }

// Wide reports whether intermediate images hold 32-bit floats, not halves.
func (g *Graph) Wide() bool { return g.wide }

// owns reports whether the graph is sound and made img in this run.
func (g *Graph) owns(img Image, user string) bool {
	if g.err == nil && (img.node == 0 || img.build != g.build) {
		g.Fail(fmt.Errorf("%s was given an image that this run of the builder did not make", user))
	}
	return g.err == nil
}

// add appends a node, and returns its image in the form of like.
func (g *Graph) add(n node, like Image) Image {
	n.data = like.space == data
	g.nodes = append(g.nodes, n)
	like.build, like.node, like.size = g.build, ref(len(g.nodes)-1), n.size
	return like
}

// Args are the numbers of one pass. Changing their values, but not their count,
// builds no pipeline and allocates no image.
type Args struct{ at, count int }

// Args stores a pass's numbers.
func (g *Graph) Args(values ...float32) Args {
	g.numbers = append(g.numbers, values...)
	return Args{len(g.numbers) - len(values), len(values)}
}

// Reserve stores count zeroes, and returns them to be filled in before the next
// call on the graph.
func (g *Graph) Reserve(count int) (Args, []float32) {
	at, count := len(g.numbers), max(count, 0)
	g.numbers = slices.Grow(g.numbers, count)[:at+count]
	clear(g.numbers[at:])
	return Args{at, count}, g.numbers[at:]
}

func (g *Graph) values(a Args) []float32 { return g.numbers[a.at : a.at+a.count] }
