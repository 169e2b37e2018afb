package compute

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// The most that one node binds, which is what every device allows.
const (
	MaxReads   = plan.MaxSamplers // images
	MaxWrites  = plan.MaxImages   // images
	MaxBuffers = plan.MaxBuffers  // read and written together
)

// A Node is a shader on its way into a graph. Give it what it reads and its
// parameters, by the names that they have in its source, and then take its results
// with [Node.Map], [Node.Write] or [Node.WriteBuffer]:
//
//	counts := g.Node("count", count).Read("source", img).WriteBuffer("Counts", 0)
//	img = g.Node("equalize", equalize).ReadBuffer("Counts", counts).Set("amount", 0.8).Map(img, compute.KeepsAlpha)
//
// Where bindings share a name, as in a module stripped of its names, each call takes
// the next. A mistake fails the graph.
type Node struct {
	pending *pendingNode
	build   uint64
}

// A pendingNode is what a [Node] has been given so far. Its graph reuses the memory in each run.
type pendingNode struct {
	plan.Node
	graph    *Graph
	uniforms []uint32 // its parameters
	given    []bool   // by binding

	first            Image             // of those read, if any
	emissive         bool              // whether any of them is
	unpremultiplied  Image             // the first, if it was divided by alpha to be read
	bounds           colorstate.Bounds // the widest of those read
	unnormalized     bool              // whether any of them is
	averages, coarse bool
	ownGrid          bool

	added plan.Ref // once it has a result
}

// Node begins a node that runs a shader. The name is what plans and timings call it.
func (g *Graph) Node(name string, shader *spirv.Module) Node {
	switch {
	case shader == nil:
		g.Fail(fmt.Errorf("%s: the node has no shader", name))
	case spv.Of(shader) == nil:
		g.Fail(fmt.Errorf("%s: the module has no code: make it with spirv.Parse or spirv.Load", name))
	case spv.Of(shader).Parameters.Err != nil:
		g.Fail(fmt.Errorf("%s: %w", name, spv.Of(shader).Parameters.Err))
	}
	if g.err != nil {
		return Node{}
	}
	if g.pendingCount == len(g.pending) {
		g.pending = append(g.pending, new(pendingNode))
	}
	d, code := g.pending[g.pendingCount], plan.ShaderOf(shader)
	g.pendingCount++
	*d = pendingNode{
		Node:  plan.Node{Head: plan.Head{Name: name, Shader: code}, Reads: d.Reads[:0], Constants: d.Constants[:0]},
		graph: g, uniforms: zeroes(d.uniforms, code.Parameters.UniformWords), given: zeroes(d.given, len(code.Bindings)),
	}
	return Node{d, g.build}
}

func zeroes[T uint32 | bool](memory []T, length int) []T {
	memory = slices.Grow(memory[:0], length)[:length]
	clear(memory)
	return memory
}

// live returns the node, or nil if its graph has failed.
func (n Node) live() *pendingNode {
	if n.pending == nil {
		return nil
	}
	g := n.pending.graph
	if n.build != g.build {
		g.Fail(errors.New("a node from another run of the builder was used"))
	}
	if g.err != nil {
		return nil
	}
	return n.pending
}

// open is live for a call that must come before any result.
func (n Node) open() *pendingNode {
	if d := n.live(); d != nil && d.added != 0 {
		d.fail(errors.New("the node already has a result, so it can only be given more results"))
	}
	return n.live()
}

func (d *pendingNode) fail(err error) { d.graph.Fail(fmt.Errorf("%s: %w", d.Name, err)) }

// Set gives numbers to a push constant or a uniform block's member, which takes them as its own
// type: for a matrix, column by column. What is not set is 0. A change of value builds no
// pipeline and allocates no image.
func (n Node) Set(name string, values ...float64) Node {
	if d := n.open(); d != nil {
		var err error
		if d.uniforms, err = d.Shader.Parameters.Set(d.uniforms, name, values); err != nil {
			d.fail(err)
		}
	}
	return n
}

// SetFixed gives an ivec3 a number in fixed point, rounded up: its whole part, and two 16-bit digits of its
// fraction. That is for a step which is added up along a line, where a float would drift.
func (n Node) SetFixed(name string, value float64) Node {
	fixed := int64(math.Ceil(value * (1 << 32)))
	return n.Set(name, float64(fixed>>32), float64(fixed>>16&0xffff), float64(fixed&0xffff))
}

// Constant sets a specialization constant. Each value needs a pipeline of its own.
func (n Node) Constant(name string, value float64) Node {
	if d := n.open(); d != nil {
		if c, ok := d.Shader.Constant(name); ok {
			d.setConstant(c.ID, c.Type.Bits(value))
		} else {
			d.fail(fmt.Errorf("the shader has no constant %q", name))
		}
	}
	return n
}

func (d *pendingNode) setConstant(id, value uint32) {
	d.Constants = slices.DeleteFunc(d.Constants, func(c spv.Constant) bool { return c.ID == id })
	d.Constants = append(d.Constants, spv.Constant{ID: id, Value: value})
}

// Read gives an image to a sampler2D. One that the node's constants leave unused
// needs none.
func (n Node) Read(binding string, img Image) Node {
	d := n.open()
	if d == nil {
		return n
	}
	g, at := d.graph, d.take(binding, spv.SampledImage, false)
	if !g.owns(img.value, d.Name) {
		return n
	}
	if d.Shader.Bindings[at].Volume {
		d.fail(fmt.Errorf("%q is a sampler3D, which takes a Volume", binding))
		return n
	}
	img = d.accept(img)
	if img.state.UnpremultiplyPending {
		if d.first == (Image{}) {
			d.unpremultiplied = img
		}
		c := g.converting(img)
		c.Unpremultiply()
		img = g.converted(img, c)
	}
	d.emissive = d.emissive || img.state.Emissive
	if d.first == (Image{}) {
		d.first = img
	}
	// Fused work would leave the other channels of a mask or of depth as they came.
	if img.state.IsData() && !img.state.Signed && !d.inRange() {
		img = g.narrow(img)
	}
	d.Reads = append(d.Reads, plan.Read{Binding: at, From: img.node})
	return n
}

// accept clamps a picture to what the shader takes. Negative colour is only for one that defines VKFX_SIGNED.
func (d *pendingNode) accept(img Image) Image {
	d.unnormalized = d.unnormalized || !img.state.Normalized
	if img.state.Bounds == colorstate.InRange {
		return img
	}
	if _, signed := d.Shader.Constant("vkfxSigned"); signed {
		d.bounds = colorstate.MayBeNegative
	}
	return d.graph.clampedTo(img, d.bounds)
}

// ReadBuffer gives a buffer to a readonly buffer block.
func (n Node) ReadBuffer(binding string, b Buffer) Node { return n.giveBuffer(binding, b, false) }

// giveBuffer gives a buffer that already exists to a block.
func (n Node) giveBuffer(binding string, b Buffer, writes bool) Node {
	d := n.open()
	if d == nil {
		return n
	}
	at := d.take(binding, spv.StorageBuffer, writes)
	if d.graph.owns(b.value, d.Name) {
		d.checkBuffer(at, b.bytes)
		d.Reads = append(d.Reads, plan.Read{Binding: at, From: b.node})
	}
	return n
}

func (d *pendingNode) checkBuffer(binding, bytes int) {
	if b := &d.Shader.Bindings[binding]; bytes < max(b.Size, 1) || bytes > maxBufferBytes {
		d.fail(fmt.Errorf("the buffer %q needs from %d bytes to %d MiB, not %d bytes",
			b.Name, max(b.Size, 1), maxBufferBytes>>20, bytes))
	}
}

// declarationOf says how GLSL declares a kind of binding.
func declarationOf(kind spv.Kind, writes bool) string {
	switch {
	case kind == spv.SampledImage:
		return "sampler2D"
	case kind == spv.StorageImage:
		return "writeonly image2D"
	case writes:
		return "buffer to write"
	}
	return "readonly buffer"
}

// take returns the next binding of a name and a kind, or fails the graph.
func (d *pendingNode) take(name string, kind spv.Kind, writes bool) int {
	for i := range d.Shader.Bindings {
		if b := &d.Shader.Bindings[i]; b.Name == name && b.Kind == kind && b.Writes == writes && !d.given[i] {
			d.given[i] = true
			return i
		}
	}
	d.fail(fmt.Errorf("the shader uses no %s named %q, or that was given twice", declarationOf(kind, writes), name))
	return 0
}

// inRange reports whether the shader defines VKFX_IN_RANGE.
func (d *pendingNode) inRange() bool {
	_, ok := d.Shader.Constant("vkfxInRange")
	return ok
}

// Grid sets the pixels that a pass is dispatched over, one invocation each unless it
// has a tile. The default is the size of its picture: see [Node.Write].
func (n Node) Grid(size image.Point) Node {
	if d := n.open(); d != nil {
		if err := pixel.CheckSize(size); err != nil {
			d.fail(err)
		}
		d.Grid, d.ownGrid = size, true
	}
	return n
}

// Tile says how many pixels of the grid one workgroup takes. A group that is not zero
// sets the workgroup's size, on the axes where that is a specialization constant.
func (n Node) Tile(tile, group image.Point) Node {
	d := n.open()
	if d == nil {
		return n
	}
	if min(tile.X, tile.Y) < 1 || min(group.X, group.Y) < 1 && group != (image.Point{}) {
		d.fail(fmt.Errorf("a group of %v and a tile of %v must both be positive", group, tile))
	}
	var memory [2]spv.Constant
	d.Tile = tile
	if group != (image.Point{}) {
		for _, c := range plan.GroupConstants(memory[:0], d.Shader, group) {
			d.setConstant(c.ID, c.Value)
		}
	}
	return n
}

// Loads says how often a pass loads each texel that it reads, which decides whether
// per-pixel work before it runs on each load or once. The default is counted in its code.
func (n Node) Loads(perTexel int) Node {
	if d := n.open(); d != nil {
		d.Loads = max(perTexel, 0)
	}
	return n
}

// Inline makes a per-pixel node a part of a larger step: it fuses even under
// [Options.NoOptimize], and gives no dispatch its name.
func (n Node) Inline() Node {
	if d := n.open(); d != nil {
		d.Inline = true
	}
	return n
}

// Averages says that no channel of the node's result is above the largest or below the smallest that it reads, or 0.
func (n Node) Averages() Node {
	if d := n.open(); d != nil {
		d.averages = true
	}
	return n
}

// Coarse is [Node.Averages] for a step within an effect, whose result can spare an eighth of an 8-bit step. If that is
// opaque and [Image.Normalized], it is stored in half the bytes.
func (n Node) Coarse() Node {
	if d := n.Averages().open(); d != nil {
		d.coarse = true
	}
	return n
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
