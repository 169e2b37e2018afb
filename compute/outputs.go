package compute

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// outputPort returns the output that the caller described, or else the default for img.
func (g *Graph) outputPort(name string, img Image) (out exec.Port, given bool) {
	if out, given = exec.FindPort(g.frame.Outputs, name); given {
		return out, true
	}
	out.Layout = g.first
	out.YUV.Matrix = g.first.Matrix() // whatever the new height
	out.Nits = Nits{}
	if img.state.Range == colorstate.DisplayReferred && !img.state.SameValues(g.firstImage.state.Encoding) {
		out.Layout = pixel.WithColor(out.Layout, Layout{})
	}
	return out, false
}

// OutputStep is the difference between two neighbouring values of the named
// output, where 1 is white. It is 0 if that holds floats.
func (g *Graph) OutputStep(name string) float32 {
	out, _ := g.outputPort(g.askedOutput(name), Image{})
	info, bits := pixel.Describe(out.Format), max(out.Bits(), 8)
	if out.IsHost() {
		info = pixel.DescribeImage(out.Host.ImageFormat)
	}
	switch {
	case info.Float:
		return 0
	case info.YUV && !out.YUV.FullRange:
		return 1 / float32(int(219)<<(bits-8))
	default:
		return 1 / float32(int(1)<<bits-1)
	}
}

// ForOutput converts img to the transfer and the primaries of the named output, as
// [Graph.Output] would. It is for a last effect that works on the output's own steps.
func (g *Graph) ForOutput(name string, img Image) Image {
	out, _ := g.outputPort(g.askedOutput(name), img)
	out.Size = img.size
	if pixel.Check(out.Layout) != nil {
		return img // Output says why
	}
	c := g.converting(img)
	c.ToOutputEncoding(out.Layout, out.IsHost())
	return g.converted(img, c)
}

// Output makes img a result of the graph, converted to the output's layout. A
// format with no alpha gets the picture laid over black, in the working space. Signed
// data is not converted, and by default gets a format of floats.
func (g *Graph) Output(name string, img Image) {
	if !g.owns(img.value, "Output") {
		return
	}
	out, given := g.outputPort(name, img)
	if img.state.Signed && !given {
		out.Layout = Layout{Format: pixel.DescribeImage(img.state.Format).Frame}
	}
	out.Size, out.PixelAspect = img.size, img.aspect
	if out.YUV.Fields != Progressive && g.first.YUV.Fields != Progressive && !img.state.IsData() {
		out.YUV.Fields = img.fields
	}
	if err := pixel.Check(out.Layout); err != nil {
		g.Fail(fmt.Errorf("output %q: %w", name, err))
	}
	if g.frame.Find(plan.OutputNode, name) != 0 {
		g.Fail(fmt.Errorf("the output %q is declared twice", name))
	}
	if g.err != nil {
		return
	}
	g.noteMoves(name, img)
	stored := img
	if img.state.Signed {
		out.Alpha = DataAlpha
	} else {
		c := g.converting(img)
		label, keepsAlpha := c.ToOutput(out.Layout, out.IsHost())
		img, out.Alpha = g.converted(img, c), label
		if keepsAlpha {
			img = g.withAlpha(img)
		}
	}
	if g.err == nil {
		img = g.encodeOutput(img, &out)
	}
	if g.err != nil {
		return
	}
	n := plan.Node{Head: plan.Head{Kind: plan.OutputNode, Name: name, From: img.node, Content: img.content(), Port: out.Planned()}}
	if img.node == stored.node {
		g.outputPlanes(&n, stored)
	}
	g.add(n)
}

// encodeOutput gives the texels that the output's image or buffer must be given.
func (g *Graph) encodeOutput(img Image, out *exec.Port) Image {
	if packed, ok := g.packForHost(img, out.Host); ok {
		return packed
	}
	if img.state.Signed {
		return img
	}
	if pixel.Describe(out.Format).Float && out.Transfer != ScRGB {
		return g.encodeFloats(img, out.Format == RGBA16F)
	}
	// A copy in video range keeps the codes beyond black and white.
	last := g.at(img.node)
	expanded := last.Kind == plan.OperationNode && last.Name == colorstate.FullRangeStep
	if expanded && colorstate.HasVideoRange(out.Layout) && pixel.Bits(g.at(last.From).Port.Layout) == pixel.Bits(out.Layout) {
		img.node = last.From
		return img
	}
	c := g.converting(img)
	c.EncodeOutput(out.Layout)
	return g.converted(img, c)
}

// encodeFloats readies a picture for an output of floats. One that is still its input keeps every finite value.
func (g *Graph) encodeFloats(img Image, halves bool) Image {
	if img.state.Bounds == colorstate.Unchecked {
		return bounding(g.inline("clamp", "ops/finite").Constant("HALVES", truth(halves)), img, colorstate.MayBeNegative)
	}
	if g.hasFloat32 && halves {
		return g.clampToHalves(img)
	}
	return img
}

// packForHost encodes or packs pixels that a store cannot, and reports whether the host's format needs that.
func (g *Graph) packForHost(img Image, host exec.HostPort) (_ Image, needed bool) {
	img.state.Signed = false // the channels are the host's from here on
	var n Node
	switch info := pixel.DescribeImage(host.ImageFormat); {
	case info.SRGB:
		n = g.inline("to sRGB", "ops/encode")
	case info.Packed && info.Float:
		n = g.inline("pack", "ops/pack11").Constant("VARIANT", truth(!host.Staged))
	case info.Packed && host.Staged:
		n = g.inline("pack", "ops/pack10").Constant("VARIANT", truth(info.BlueFirst))
	default:
		return img, false
	}
	return n.Map(img, KeepsAlpha), true
}
