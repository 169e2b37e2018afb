// Package plan turns a graph's nodes into the dispatches of one frame. It needs no
// device, and knows no effect.
package plan

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/knob"
	"github.com/vkfx/vkfx/internal/link"
)

// A Plan is what runs for one frame, in order. Every frame starts with a barrier,
// which orders it after its uploads, its clears and the frame before.
type Plan struct {
	Resources []Resource
	Steps     []Step
	Uniforms  int // the words in all the steps' uniform blocks, with their padding
	Warnings  []string

	sizing
}

// A Step is one dispatch.
type Step struct {
	Name           string
	Kernel         string
	Loaded, Stored []string // the operations fused into its loads and its stores
	Reads, Writes  []int    // indexes into the plan's resources
	Groups         image.Point
	Barrier        bool  // whether it waits for the steps before it
	Bytes          int64 // of everything that it reads and writes, counted once

	// Relay says that the step only takes to the output an image that a user's shader wrote without vkfx.glsl.
	Relay bool

	Parts   []link.Part
	Shaders []Shader         // of each part
	Bound   []int            // the resource of each binding of the linked module, by number
	Sampled map[uint32]uint8 // how a binding is, where that is not the default

	Uniforms Span     // its uniform block, among the plan's
	fixed    []uint32 // the block, with what only the graph's shape decides
	args     []blockArgs

	gridOf Ref         // the node whose grid it covers; a copy covers its picture
	tile   image.Point // of a node that has none
}

// blockArgs are a node's parameters, and their offset in a step's block.
type blockArgs struct {
	Span
	offset int
}

// A Target is what a plan is made for.
type Target struct {
	Optimize bool
	Knobs    knob.Values

	// Software devices read mapped memory in place, and filter floats exactly.
	Software      bool
	RGBA16        bool // whether that format can be an image
	RGB10A2       bool // likewise
	NarrowHalves  bool // whether R16F and RG16F can
	FilterBits    int  // of a sampler's weights
	Filters32     bool
	StorageBuffer int // the longest range, in bytes

	dynamicResolution, rescales bool // as the graph is
}

// Make plans a graph. The plan keeps nothing of the graph's memory.
func Make(g *Graph, t Target) (*Plan, error) {
	uses := cull(g, t.Optimize)
	dispatches, virtual := fuse(g, uses, t)
	t.rescales = g.Rescales
	if t.dynamicResolution = g.DynamicResolution; t.dynamicResolution {
		markExact(dispatches, virtual)
	}
	resources, physical := assign(dispatches, virtual, g.Wide, t)
	steps := describe(dispatches, virtual, resources, physical)
	p := &Plan{Resources: resources, Steps: steps, Warnings: slices.Clone(g.Warnings)}
	p.virtual, p.physical = virtual, physical
	placeBarriers(p, t.Optimize)
	return p, wire(p, dispatches, t)
}

// AppendUniforms appends every step's uniform block. args are the parameters of a graph
// equal to the one that was planned.
func (p *Plan) AppendUniforms(uniforms, args []uint32) []uint32 {
	start := len(uniforms)
	uniforms = append(uniforms, make([]uint32, p.Uniforms)...)
	for i := range p.Steps {
		s := &p.Steps[i]
		block := uniforms[start+s.Uniforms.At:]
		copy(block, s.fixed)
		for _, a := range s.args {
			copy(block[a.offset:], args[a.At:][:a.Count])
		}
	}
	return uniforms
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// A software device runs 8 invocations as the lanes of one vector, and a group on one
// core. So its groups are of 8, and each does much.
var (
	// The group of a kernel that includes rows.glsl, and the steps that it takes.
	rowsSteps  = knob.New("rows.steps", 2, 64, 1, 4, 16)
	rowsWidth  = knob.New("rows.width", 32, 8, 16, 64)
	rowsHeight = knob.New("rows.height", 4, 1, 2, 8)

	packWidth, packHeight = knob.New("pack.width", 32, 8, 16), knob.New("pack.height", 4, 1, 2, 8)

	// Whether a copy from packed samples takes them in blocks, images are loaded as storage
	// images, and the sampler filters where it is precise enough.
	unpackBlocks = knob.New("unpack.blocks", 0, 1)
	loadStorage  = knob.New("load.storage", 0, 1)
	loadFiltered = knob.New("load.filtered", 1, 1, 0)

	// Whether a picture that needs only 10 bits is stored in 4 bytes.
	storePacked = knob.New("store.packed", 1, 1, 0)
)

func (t Target) group(width, height *knob.Knob) image.Point {
	return image.Pt(t.Knobs.Of(width), t.Knobs.Of(height))
}
