package compute

import (
	"fmt"
	"image"
	"math"

	"github.com/vkfx/vkfx/spirv"
)

// A Pixel is a per-pixel operation. It is fused into a neighbouring dispatch
// where there is one.
type Pixel struct {
	Name string
	Op   spirv.Op
	Args [slotNumbers]float32
	With Image // the operand, for an operation that takes one, in the same form

	// Table is for an operation that looks values up. It takes the last argument.
	Table *Table
	// Inline fuses it even under [Options.NoOptimize], for a part of a larger step.
	Inline bool
}

// Map applies a per-pixel operation to img, in whatever form that has.
func (g *Graph) Map(img Image, p Pixel) Image {
	if !p.Op.Valid() || p.Op <= spirv.OpRemember {
		g.Fail(fmt.Errorf("%s: operation %d is not one for effects", p.Name, p.Op))
	}
	if !g.owns(img, p.Name) || p.Op.HasOperand() && !g.owns(p.With, p.Name) {
		return Image{}
	}
	if p.Table != nil {
		p.Args[slotNumbers-1] = math.Float32frombits(1<<30 | uint32(g.place(p.Table))) // the high bit keeps it from being denormal
	} else if p.Op.HasTable() {
		g.Fail(fmt.Errorf("%s: the operation needs a table", p.Name))
	}
	n := node{kind: pixelNode, table: p.Table, name: p.Name, size: img.size, reads: [4]ref{img.node}, args: g.Args(p.Args[:]...), op: p.Op, inline: p.Inline}
	if p.Op.HasOperand() {
		n.reads[1] = p.With.node
		if img.alpha == Opaque && p.With.alpha == Premultiplied && (p.Op == spirv.OpMix || p.Op == spirv.OpWithin) {
			img.alpha = Premultiplied
		}
	}
	img.holdsAlpha = img.holdsAlpha && p.Op.KeepsAlpha()
	return g.add(n, img)
}

// A Pass is one dispatch. Its result has the form of the first image read.
//
// A kernel from [spirv.Parse] gets Reads in its sampler2D bindings, in their
// order, and Args as its push constants. It writes one writeonly image2D, whose
// format qualifier is replaced.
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
	img := p.Reads[0]
	if p.Resizes {
		p.Reads[0] = g.withAlpha(img)
	}
	if p.Size == (image.Point{}) {
		p.Size = img.size
	}
	n := node{
		kind: passNode, name: p.Name, size: p.Size, args: p.Args,
		kernel: p.Kernel, group: p.Group, tile: p.Tile, constants: p.Constants, rereads: p.Rereads,
	}
	reads := 0
	for i, read := range p.Reads {
		if (i == 0 || read != Image{}) && g.owns(read, p.Name) {
			n.reads[i], reads = read.node, reads+1
		}
	}
	if err := g.checkPass(&p, reads); err != nil {
		g.Fail(fmt.Errorf("%s: %w", p.Name, err))
	}
	if g.err != nil {
		return Image{}
	}

	if p.Like != (Image{}) && g.owns(p.Like, p.Name) {
		img = p.Like
	}
	if p.Translucent && img.alpha == Opaque {
		if img.alpha = Premultiplied; p.Unmultiplied {
			img.alpha = Straight
		}
	}
	img.holdsAlpha = img.alpha == DataAlpha && p.Resizes
	switch {
	case p.Signed:
		n.result = resultSigned
	case img.holdsAlpha:
		n.result = resultFreeAlpha
	case img.Opaque():
		n.result = resultOpaque
	}
	if img = g.add(n, img); img.holdsAlpha {
		img.alphaFrom = img.node
	}
	if !p.Kernel.Hooked && !p.Signed {
		img = g.limit(img)
	}
	return img
}

func (g *Graph) checkPass(p *Pass, reads int) error {
	switch m := p.Kernel; {
	case g.err != nil:
		return nil
	case m == nil:
		return fmt.Errorf("the pass has no kernel")
	case p.Args.at+p.Args.count > len(g.numbers):
		return fmt.Errorf("the arguments are from another run of the builder")
	case min(p.Group.X, p.Group.Y, p.Tile.X, p.Tile.Y) < 1 && (p.Group != image.Point{} || p.Tile != image.Point{}):
		return fmt.Errorf("a group of %v and a tile of %v must both be positive", p.Group, p.Tile)
	case m.Hooked && p.Args.count > maxArgs:
		return fmt.Errorf("%d arguments are past the limit of %d", p.Args.count, maxArgs)
	case !m.Hooked && 4*p.Args.count < m.PushSize:
		return fmt.Errorf("the shader has %d bytes of push constants, but %d arguments", m.PushSize, p.Args.count)
	case !m.Hooked:
		if err := checkBindings(m, reads); err != nil {
			return err
		}
	}
	return checkSize(p.Size)
}

func checkBindings(m *spirv.Module, reads int) error {
	samplers, targets := 0, 0
	for _, b := range m.Bindings {
		switch {
		case b.Kind == spirv.SampledImage:
			samplers++
		case b.Kind == spirv.StorageImage && b.Writes:
			targets++
		default:
			return fmt.Errorf("the binding %q is neither a sampler2D nor a writeonly image2D", b.Name)
		}
	}
	if samplers > reads || targets != 1 {
		return fmt.Errorf("the shader reads %d images and writes %d, but the pass has %d to read and 1 to write", samplers, targets, reads)
	}
	return nil
}
