// Package exec runs plans on a device: it builds their pipelines, keeps their images and histories, and submits or
// records frames. Package compute is its public face, and documents what its methods promise.
package exec

import (
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// A Builder declares one frame's render graph. It must call [Graph.Begin] first.
type Builder func(*Graph) error

// A Graph is one run of a builder: what the runtime tells it, and what it declares. The nodes may
// share memory with the builder, and so are valid only until its next run.
type Graph struct {
	Ports
	clock Clock
	past  past

	// AnyValues asks for the general graph: see warm.go.
	AnyValues bool

	Shape      plan.Graph
	Parameters []uint32 // of all the nodes
	Histories  []DeclaredHistory
	Tables     []*Table
	Moves      []OutputMove
	Skipped    []string // the effects that their numbers have switched off
	watched    []watchedValue
	readsClock bool
}

// past is what a run of the builder is told of the frames before it.
type past struct {
	histories []*history
	watched   []watchedValue
}

// An OutputMove is one of the moves that lead from the first colour input to an output.
type OutputMove struct {
	Output string
	pixel.Move
}

// NewGraph returns a graph for a first frame with these inputs.
func NewGraph(inputs pixel.Layouts, clock Clock) *Graph {
	g := &Graph{clock: clock}
	g.setLayouts(inputs, nil)
	return g
}

// Begin forgets what was declared, and keeps its memory.
func (g *Graph) Begin() {
	g.Shape = plan.Graph{
		Nodes: append(g.Shape.Nodes[:0], plan.Node{}), Warnings: g.Shape.Warnings[:0],
		DynamicResolution: g.maxExtent() != image.Point{},
	}
	g.Parameters, g.Histories, g.Tables, g.Moves = g.Parameters[:0], g.Histories[:0], g.Tables[:0], g.Moves[:0]
	g.Skipped, g.watched, g.readsClock = g.Skipped[:0], g.watched[:0], false
}

// Clock returns the frame's clock, and has the builder run for every frame.
func (g *Graph) Clock() Clock {
	g.readsClock = true
	return g.clock
}

// Find returns the first node of a kind and a name, or 0.
func (g *Graph) Find(kind plan.Kind, name string) plan.Ref {
	for i := range g.Shape.Nodes {
		if n := &g.Shape.Nodes[i]; n.Kind == kind && n.Name == name {
			return plan.Ref(i)
		}
	}
	return 0
}
