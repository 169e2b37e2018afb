// Package compute declares render graphs and runs them. A builder function declares the graph,
// which is compiled to a [Plan] and then replayed for every frame by a [Program].
// The package knows no effect; package passes has those.
package compute

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/plan"
)

// A Graph is what a builder declares its work on, and is valid only while the
// builder runs. The first mistake is kept: later calls do nothing, and the
// program returns it.
type Graph struct {
	environment
	frame *exec.Graph // what the runtime has told this run, and what it declares
	build uint64      // tells this run's values from stale ones
	err   error

	first      Layout // of the first colour input
	firstImage Image
	working    Space
	hasFloat32 bool // whether a colour input so far has 32-bit floats

	// Each run reuses the memory of these, so that a warm builder allocates nothing.
	pending      []*pendingNode // the first pendingCount are in use
	pendingCount int
	steps        []colorstate.Step
	named        []named[Image]
	namedBuffers []named[Buffer]
	asked        []string // the names of the inputs that it has looked for
	checkpoints  []Image
	unclamped    []unclampedColor
	moves        []appliedMove
	followed     []followed
	planes       []Planes // of each picture that has them
	planeReads   []plan.Read
	branching    branching
}

// An environment is what stays the same for all the runs of a builder.
type environment struct {
	options Options
	view    int

	filtersOnlyHalves bool            // of the device
	lacks             device.Features // likewise
	storageBuffer     int             // its longest range in bytes, or 0 if there is no device
	invocations       int             // in its largest workgroup, likewise
}

var builds atomic.Uint64

// builder returns what declares a frame's graph for the runtime. Its runs must not overlap.
func (e environment) builder(build func(*Graph)) exec.Builder {
	g := new(Graph)
	return func(frame *exec.Graph) error {
		frame.Begin()
		*g = Graph{
			environment: e, frame: frame, build: builds.Add(1),
			pending: g.pending, steps: g.steps, named: g.named[:0], namedBuffers: g.namedBuffers[:0],
			asked: g.asked[:0], checkpoints: g.checkpoints[:0],
			moves: g.moves[:0], followed: g.followed[:0], unclamped: g.unclamped[:0],
			planes: g.planes[:0], planeReads: g.planeReads[:0], branching: branching{steps: g.branching.steps[:0]},
		}
		build(g)
		if !e.options.ExtraInputs {
			g.checkInputs()
		}
		g.addNamedOutputs()
		for _, d := range g.pending[:g.pendingCount] {
			d.checkWrites()
		}
		if !slices.ContainsFunc(frame.Shape.Nodes, func(n plan.Node) bool { return n.Kind == plan.OutputNode }) {
			g.Fail(errors.New("the graph has no output: call Graph.Output"))
		}
		return g.err
	}
}

// Fail makes the graph fail with err, unless it already has.
func (g *Graph) Fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// Err returns the first mistake so far.
func (g *Graph) Err() error { return g.err }

// Warn reports a warning about a graph that still runs, such as that an effect did nothing.
// It reaches [Program.WarnTo] and [Plan.Warnings].
func (g *Graph) Warn(message string) {
	if shape := &g.frame.Shape; !slices.Contains(shape.Warnings, message) {
		shape.Warnings = append(shape.Warnings, message)
	}
}

// Optimized reports whether an effect may skip or merge its steps.
func (g *Graph) Optimized() bool { return !g.options.NoOptimize }

// AnySize reports whether the inputs' sizes are placeholders, which no effect should refuse.
func (g *Graph) AnySize() bool { return g.options.AnySize }

// Wide reports whether intermediate images hold 32-bit floats, not halves.
func (g *Graph) Wide() bool { return g.frame.Shape.Wide }

// View is the number of the view that is being declared, or else 0. A builder chooses its camera by it.
func (g *Graph) View() int { return g.view }

// MaxExtent returns the largest size that an input's rectangle can have, and reports whether the host uses
// dynamic resolution. Sizes may then change on every frame, so an effect should not choose its shaders or
// constants by them.
func (g *Graph) MaxExtent() (size image.Point, dynamic bool) {
	return exec.MaxExtent(g.frame.Inputs), g.frame.Shape.DynamicResolution
}

// Varies reports whether a value has changed since the program's builder began to
// ask about it. An effect whose fastest kernel depends on a parameter can then turn
// to a few that serve any value, so that an animation builds few pipelines.
func (g *Graph) Varies(name string, value float64) bool {
	return g.frame.Varies(name, value) || g.AnyValues()
}

// AnyValues reports whether the graph must serve any numbers with the same pipelines. An effect then takes no
// short cut for a value such as 0. A host's program builds such a graph beside the usual one, and runs it during fades.
func (g *Graph) AnyValues() bool { return g.frame.AnyValues || g.options.AnyValues }

// A value is a node of one run of a builder.
type value struct {
	build uint64
	node  plan.Ref
}

// owns reports whether the graph is sound and made v in this run.
func (g *Graph) owns(v value, user string) bool {
	if g.err == nil && (v.node == 0 || v.build != g.build) {
		g.Fail(fmt.Errorf("%s was given an image or a buffer that this run of the builder did not make", user))
	}
	return g.err == nil
}

// at returns a node, until the next is added.
func (g *Graph) at(node plan.Ref) *plan.Node { return &g.frame.Shape.Nodes[node] }

func (g *Graph) add(n plan.Node) value {
	shape := &g.frame.Shape
	shape.Nodes = append(shape.Nodes, n)
	return value{g.build, plan.Ref(len(shape.Nodes) - 1)}
}

// addImage appends a node that has img's size and state, and returns its image.
func (g *Graph) addImage(h plan.Head, img Image) Image {
	h.Content = img.content()
	img.value = g.add(plan.Node{Head: h})
	return img
}
