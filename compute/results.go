package compute

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// The bindings that vkfx.glsl declares.
const (
	sourceBinding = "source"
	targetBinding = "target"
)

// A Result describes an image that a node writes. Its zero value is like the first
// image that the node reads.
type Result struct {
	Like Image       // gives it its form: a picture in that space, or that kind of data
	Size image.Point // zero means that of Like

	// Data makes it data of one, two or four channels, which is never clamped or
	// converted: [spirv.R16F], RG16F, RGBA16F, R32F, RG32F or RGBA32F. The channels
	// that it lacks read as 0, or for the fourth 1.
	Data spirv.ImageFormat

	Alpha Coverage

	// Unclamped leaves a picture as the shader made it, for a later pass to finish.
	Unclamped bool
}

// Coverage says what a shader does with a picture's fourth channel.
type Coverage uint8

// The things that it may do.
const (
	// FiltersAlpha treats it as coverage, and leaves an opaque picture opaque. [DataAlpha]
	// comes back at the output as it was.
	FiltersAlpha Coverage = iota
	// KeepsAlpha leaves it as it is, or only resamples it, so that it can carry [DataAlpha].
	KeepsAlpha
	// Uncovers may make an opaque picture less so, with colour multiplied by alpha.
	Uncovers
	// UncoversStraight does so without multiplying colour.
	UncoversStraight
)

// covered returns img's form after a shader has done that.
func (img Image) covered(c Coverage) Image {
	switch {
	case img.state.Alpha != Opaque || img.state.IsData():
	case c == Uncovers:
		img.state.Alpha = Premultiplied
	case c == UncoversStraight:
		img.state.Alpha = Straight
	}
	img.holdsAlpha = img.holdsAlpha && c == KeepsAlpha
	return img
}

// describe returns the size and the form of a result.
func (r Result) describe() (Image, error) {
	img := r.Like
	img.state.UnpremultiplyPending, img.state.Bounds = false, colorstate.InRange
	img.state.Normalized, img.state.Coarse = false, false
	img.size = cmp.Or(r.Size, img.size)
	if r.Data != 0 {
		img = img.asData(r.Data, true)
	}
	switch {
	case r.Data != 0 && !pixel.DescribeImage(r.Data).IsData():
		return img, errors.New("data is one, two or four channels of halves or floats")
	case r.Alpha > UncoversStraight:
		return img, fmt.Errorf("%d is not a kind of coverage", r.Alpha)
	case r.Like == Image{} && (r.Data == 0 || r.Size == image.Point{}):
		return img, errors.New("a result needs an image to be like, or else Data and a Size")
	}
	return img.covered(r.Alpha), pixel.CheckSize(img.size)
}

// Map runs the shader's mapPixel on each pixel of img, in whatever form that has. It
// is fused into a neighbouring dispatch where there is one. A shader that is not
// [spirv.Module.PerPixel] becomes a pass, which can have more results.
func (n Node) Map(img Image, c Coverage) Image {
	d := n.open()
	if d == nil || !d.graph.owns(img.value, d.Name) {
		return failed
	}
	g, source := d.graph, d.Shader.Binding(sourceBinding)
	if d.Shader.Function(spv.Map) == nil || source < 0 {
		d.fail(errors.New("the shader does not define mapPixel, or was compiled without VKFX_MAP_PIXEL"))
		return failed
	}
	img = d.accept(img)
	if !d.fusable() {
		return n.Read(sourceBinding, img).Write(targetBinding, Result{Like: img, Alpha: c})
	}
	if d.Shader.Operation.Bindings[source].Used && !d.given[source] {
		n.Read(sourceBinding, img)
	}
	if img.state.IsData() && !img.state.Signed && !d.inRange() {
		img = g.narrow(img)
	}
	result, err := Result{Like: img, Alpha: c}.describe()
	if err != nil {
		d.fail(err)
	}
	d.Emissive = img.state.UnpremultiplyPending
	result.state.UnpremultiplyPending = img.state.UnpremultiplyPending
	d.passOn(&result)
	d.Kind, d.From, d.Content, d.Quads = plan.OperationNode, img.node, result.content(), false
	result.value = d.add(d.Shader.Operation)
	if g.err != nil {
		return failed
	}
	switch {
	case img.state.UnpremultiplyPending, d.inRange() && (!img.state.Signed || d.Shader.Name == narrowShader):
		return result
	case img.state.Signed:
		return d.finishData(result, false)
	}
	return g.clamp(result)
}

// finishData gives signed data the channels of its format. A plane is also clamped to the codes that there are,
// unless it is sure to be: by a store of quads, or by an operation that keeps its range.
func (d *pendingNode) finishData(img Image, unclamped bool) Image {
	g, keptInRange := d.graph, d.inRange() && (d.Quads || d.Kind == plan.OperationNode)
	if img.state.Plane != 0 && !unclamped && !keptInRange {
		return g.inline("", "planes/clamp").Map(img, KeepsAlpha)
	}
	return g.narrowed(img)
}

// passOn gives a picture that the node makes what it inherits from those that it reads.
func (d *pendingNode) passOn(result *Image) {
	if s := &result.state; !s.IsData() {
		s.Emissive, s.Bounds = s.Emissive || d.emissive, d.bounds
		s.Normalized = d.averages && !d.unnormalized
		s.Coarse = s.Normalized && d.coarse
	}
}

// fusable reports whether the shader can run inside a copy, which has a source of its own.
func (d *pendingNode) fusable() bool {
	u := d.Shader.Operation
	if u == nil {
		return false
	}
	samplers := 1
	for i, b := range d.Shader.Bindings {
		if b.Writes && u.Bindings[i].Direct {
			return false
		} else if b.Kind == spv.SampledImage && u.Bindings[i].Used {
			samplers++
		}
	}
	return samplers <= MaxReads
}

// add puts the node in its graph.
func (d *pendingNode) add(u *spv.Usage) value {
	g := d.graph
	if err := d.checkBindings(u); err != nil {
		d.fail(err)
	}
	d.setRange()
	d.Reads = slices.DeleteFunc(d.Reads, func(r plan.Read) bool { return !u.Bindings[r.Binding].Used })
	d.Args = plan.Span{At: len(g.frame.Parameters), Count: len(d.uniforms)}
	g.frame.Parameters = append(g.frame.Parameters, d.uniforms...)
	v := g.add(d.Node)
	d.added = v.node
	return v
}

func (d *pendingNode) checkBindings(u *spv.Usage) error {
	var count [spv.StorageBuffer + 1]int
	for i := range d.Shader.Bindings {
		switch b := &d.Shader.Bindings[i]; {
		case !u.Bindings[i].Used:
		case b.Kind == spv.StorageImage && !b.Writes:
			return fmt.Errorf("the binding %q is neither a sampler2D, a writeonly image2D nor a buffer block", b.Name)
		case !b.Writes && !d.given[i] && len(d.Constants) == 0:
			return fmt.Errorf("the shader reads %q, but was given nothing for it", b.Name)
		default:
			count[b.Kind]++
		}
	}
	reads, writes, buffers := count[spv.SampledImage], count[spv.StorageImage], count[spv.StorageBuffer]
	if reads > MaxReads || writes > MaxWrites || buffers > MaxBuffers {
		return fmt.Errorf("the shader reads %d images, writes %d and has %d buffers, past the limits of %d, %d and %d",
			reads, writes, buffers, MaxReads, MaxWrites, MaxBuffers)
	}
	return nil
}

// checkWrites fails the graph if a pass lacks a result.
func (d *pendingNode) checkWrites() {
	for i := 0; d.Kind == plan.PassNode && i < len(d.given); i++ {
		if b := &d.Shader.Bindings[i]; b.Writes && d.writes(i) && !d.given[i] {
			d.fail(fmt.Errorf("the shader writes %q, but that was not taken as a result", b.Name))
		}
	}
}

// writes reports whether a pass stores to a binding, and does not just ask for its size.
func (d *pendingNode) writes(binding int) bool {
	use := d.Shader.Kernel.Bindings[binding]
	return use.Direct || use.Used && d.Shader.Kernel.Stores
}

// pass returns the node as a pass in its graph, or nil. size is that of its picture.
func (n Node) pass(size image.Point) *pendingNode {
	d := n.live()
	switch {
	case d == nil || d.Kind == plan.PassNode:
	case d.Kind != 0:
		d.fail(errors.New("a per-pixel node has only one result"))
	case size == image.Point{} && !d.ownGrid:
		d.fail(errors.New("a pass that reads no image needs a grid"))
	default:
		d.Kind, d.Inline = plan.PassNode, false
		d.add(&d.Shader.Kernel)
		d.setPicture(cmp.Or(size, d.Grid))
	}
	return n.live()
}

func (d *pendingNode) setPicture(size image.Point) {
	added := d.graph.at(d.added)
	added.Size = size
	if !d.ownGrid {
		added.Grid = size
	}
}

// Write makes the node a pass, and returns what it writes to an image2D, whose format
// qualifier is replaced. A picture is clamped like any effect's. The pass's own picture
// is what it writes to target, or else its first result, or for a buffer the first image
// that it reads. If the shader never calls store, target gives back Like.
func (n Node) Write(binding string, r Result) Image {
	d := n.live()
	if d == nil {
		return failed
	}
	g, at := d.graph, d.take(binding, spv.StorageImage, true)
	if r.Like == (Image{}) {
		r.Like = d.first
	} else {
		g.owns(r.Like.value, d.Name)
	}
	img, err := r.describe()
	if err != nil {
		d.fail(err)
	}
	img.holdsAlpha = r.Alpha == KeepsAlpha && img.state.Alpha == DataAlpha && d.carryAlpha()
	if d.Quads && binding == targetBinding {
		d.checkQuads(img)
	}
	if n.pass(img.size) == nil {
		return failed
	}
	if binding == targetBinding {
		d.setPicture(img.size)
	}
	if d.Quads && binding == targetBinding && !d.ownGrid {
		g.at(d.added).Grid = img.content().InQuads()
	}
	if !d.writes(at) {
		return r.Like
	}
	d.passOn(&img)
	if img = g.addImage(plan.Head{Kind: plan.ResultNode, From: d.added, Index: at}, img); img.holdsAlpha {
		img.alphaFrom = img.node
	}
	if r.Unclamped {
		g.at(img.node).UnormBits = 0
	}
	switch {
	case img.state.Signed && d.Shader.Kernel.Bindings[at].Direct || r.Unclamped && !img.state.Signed:
		return img
	case img.state.Signed:
		return d.finishData(img, r.Unclamped)
	case d.inRange():
		img = g.clampFinite(img)
	default:
		img = g.clamp(img)
	}
	read := d.unpremultiplied.state
	if read.UnpremultiplyPending && img.state.Alpha == Straight && img.state.Space == read.Space && binding == targetBinding {
		return g.restoreEmission(img, d.unpremultiplied)
	}
	return img
}

// carryAlpha puts data alpha into the first image that a pass reads, unless it is too late.
func (d *pendingNode) carryAlpha() bool {
	if d.added != 0 || d.first.state.Alpha != DataAlpha {
		return d.first.holdsAlpha
	}
	at := slices.IndexFunc(d.Reads, func(r plan.Read) bool { return r.From == d.first.node })
	d.first = d.graph.withAlpha(d.first)
	d.Reads[at].From = d.first.node
	return true
}

// WriteBuffer makes the node a pass, and returns what it writes to a buffer block,
// which starts each frame as zeroes. With bytes of 0, it is as long as the block.
func (n Node) WriteBuffer(binding string, bytes int) Buffer {
	d := n.live()
	if d == nil {
		return Buffer{}
	}
	at := d.take(binding, spv.StorageBuffer, true)
	if n.pass(d.first.size) == nil {
		return Buffer{}
	}
	bytes = cmp.Or(bytes, d.Shader.Bindings[at].Size)
	d.checkBuffer(at, bytes)
	return d.graph.addBuffer(plan.Head{Kind: plan.ResultNode, From: d.added, Index: at}, bytes)
}
