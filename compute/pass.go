package compute

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// This file has the short forms of a [Node], which give everything by position.

// A Pixel is a built-in per-pixel operation. [Node.Map] runs any other.
type Pixel struct {
	Name string
	Op   spirv.Op
	Args [16]float32
	With Image // the operand, for an operation that takes one, in the same form

	// Table is for an operation that looks values up.
	Table *Table
	// Inline fuses it even under [Options.NoOptimize], for a part of a larger step.
	Inline bool
}

// Map applies a per-pixel operation to img, in whatever form that has.
func (g *Graph) Map(img Image, p Pixel) Image {
	if !p.Op.Valid() || p.Op <= spirv.OpRemember {
		g.Fail(fmt.Errorf("%s: operation %d is not one for effects", p.Name, p.Op))
	} else if p.Op.HasTable() && p.Table == nil {
		g.Fail(fmt.Errorf("%s: the operation needs a table", p.Name))
	}
	n, coverage := g.Node(p.Name, p.Op.Module()).setInOrder(p.Args[:]), FiltersAlpha
	if p.Op.HasOperand() {
		n.Read(operandBinding, p.With)
	}
	if p.Op.HasTable() {
		n.ReadBuffer("Table", g.Table(p.Table))
	}
	if p.Inline {
		n.Inline()
	}
	if p.Op.KeepsAlpha() {
		coverage = KeepsAlpha
	} else if p.With.alpha == Premultiplied && (p.Op == spirv.OpMix || p.Op == spirv.OpWithin) {
		coverage = Uncovers
	}
	return n.Map(img, coverage)
}

// A Pass is one dispatch that makes one image. Its result has the form of the first
// image read. A [Node] can do more.
//
// The kernel gets Reads in its sampler2D bindings, in their order, and Args as its
// push constants. It writes one writeonly image2D, whose format qualifier is replaced.
type Pass struct {
	Name   string
	Kernel *spirv.Module
	Reads  [4]Image
	Size   image.Point // of the result; zero means that of Reads[0]
	Args   Args
	Like   Image // if set, the result has its form, not that of Reads[0]

	// Constants are the specialization constants 0 to 7 of a built-in kernel.
	Constants [8]uint32

	// Group is a built-in kernel's workgroup size, and Tile the pixels that one
	// group writes. Zero gives one pixel an invocation, or a built-in kernel's
	// walk along rows.
	Group, Tile image.Point

	// Rereads says that the kernel loads each texel many times, so that costly
	// per-pixel work is better done before it than in it.
	Rereads bool

	// Translucent says that the kernel may make an opaque picture less so.
	Translucent bool

	// Unmultiplied says that it then leaves colour not multiplied by alpha.
	Unmultiplied bool
	// Resizes says that the kernel filters alpha like any channel, and so
	// should carry [DataAlpha] to the new size.
	Resizes bool

	// Signed leaves the result unclamped, for a later pass to finish.
	Signed bool
}

// Dispatch adds a pass, and returns its result.
func (g *Graph) Dispatch(p Pass) Image {
	g.owns(p.Reads[0].value, p.Name)
	n := g.Node(p.Name, p.Kernel)
	d := n.open()
	if d == nil {
		return failed
	}
	if err := p.check(g, d.Shader.Module); err != nil {
		d.fail(err)
		return failed
	}
	n.setInOrder(g.args[p.Args.at:][:p.Args.count])
	p.shape(n)
	r := Result{Like: cmp.Or(p.Like, p.Reads[0]), Size: cmp.Or(p.Size, p.Reads[0].size), Unclamped: p.Signed}
	switch {
	case p.Resizes && r.Like.alpha == DataAlpha:
		r.Alpha = KeepsAlpha
	case p.Translucent && p.Unmultiplied:
		r.Alpha = UncoversStraight
	case p.Translucent:
		r.Alpha = Uncovers
	}
	reads, target := p.Reads[:], ""
	for _, b := range d.Shader.Bindings {
		if b.Kind == spv.SampledImage {
			n.Read(b.Name, reads[0])
			reads = reads[1:]
		} else {
			target = b.Name
		}
	}
	return n.Write(target, r)
}

func (p *Pass) shape(n Node) {
	d, group := n.draft, image.Point{}
	if d.inRange() {
		group = p.Group
		for id, value := range p.Constants {
			d.setConstant(uint32(id), value)
		}
	}
	if p.Tile != (image.Point{}) {
		n.Tile(p.Tile, group)
	}
	if p.Rereads {
		n.Loads(4)
	}
}

func (p *Pass) check(g *Graph, m *spv.Module) error {
	reads, samplers, targets := 0, 0, 0
	for _, read := range p.Reads {
		reads += int(truth(read != Image{}))
	}
	for _, b := range m.Bindings {
		switch {
		case b.Kind == spv.SampledImage:
			samplers++
		case b.Kind == spv.StorageImage && b.Writes:
			targets++
		default:
			return fmt.Errorf("the binding %q is neither a sampler2D nor a writeonly image2D", b.Name)
		}
	}
	switch {
	case p.Args.at+p.Args.count > len(g.args):
		return errors.New("the arguments are from another run of the builder")
	case min(p.Group.X, p.Group.Y, p.Tile.X, p.Tile.Y) < 1 && (p.Group != image.Point{} || p.Tile != image.Point{}):
		return fmt.Errorf("a group of %v and a tile of %v must both be positive", p.Group, p.Tile)
	case 4*p.Args.count < m.Parameters.DeclaredSize:
		return fmt.Errorf("the shader has %d bytes of push constants, but %d arguments", m.Parameters.DeclaredSize, p.Args.count)
	case samplers > reads || targets != 1:
		return fmt.Errorf("the shader reads %d images and writes %d, but the pass has %d to read and 1 to write", samplers, targets, reads)
	}
	return nil
}

// Args are the numbers of one pass: one for each word of its push constants, which
// takes it as its own type. Changing their values builds no pipeline and allocates
// no image.
type Args struct{ at, count int }

// Args stores a pass's numbers.
func (g *Graph) Args(values ...float32) Args {
	g.args = append(g.args, values...)
	return Args{len(g.args) - len(values), len(values)}
}

// Reserve stores count zeroes, and returns them to be filled in before the next
// call on the graph.
func (g *Graph) Reserve(count int) (Args, []float32) {
	at, count := len(g.args), max(count, 0)
	g.args = slices.Grow(g.args, count)[:at+count]
	clear(g.args[at:])
	return Args{at, count}, g.args[at:]
}

// setInOrder sets the push constants from a number for each word, as they are declared.
func (n Node) setInOrder(args []float32) Node {
	d := n.open()
	for i := 0; d != nil && i < len(d.Shader.Parameters.Fields); i++ {
		f := &d.Shader.Parameters.Fields[i]
		for j := range f.Count {
			if w := f.Word(j); w.Declared < len(args) {
				d.places[w.Place] = argumentBits(args[w.Declared], w.Type)
			}
		}
	}
	return n
}

// argumentBits converts a number for a push constant. A program may also give an
// integer as [math.Float32frombits] of it, which makes a number that no integer is near.
func argumentBits(v float32, t spv.Scalar) uint32 {
	if size := math.Abs(float64(v)); t == spv.Float || !(size == 0 || size > 1e-12 && size <= 1<<32) {
		return math.Float32bits(v)
	}
	return t.Bits(float64(v))
}
