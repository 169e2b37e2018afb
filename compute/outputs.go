package compute

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

func (g *Graph) outputPort(name string, img Image) (out port, given bool) {
	if out, given = findPort(g.outputs, name); !given {
		out.Layout = g.first
		out.YUV.Matrix = g.first.Matrix() // whatever the new height
		out.Nits = (Nits{})
		if img.kind == shownLight && !img.sameValues(g.firstImage.coding) {
			out.Layout = pixel.WithColor(out.Layout, Layout{})
		}
	}
	return out, given
}

// OutputStep is the difference between two neighbouring values of the named
// output, where 1 is white. It is 0 if that holds floats.
func (g *Graph) OutputStep(name string) float32 {
	out, _ := g.outputPort(name, Image{})
	switch info, bits := pixel.Describe(out.Format), max(pixel.Bits(out.Layout), 8); {
	case out.host.bits > 0:
		return 1 / float32(int(1)<<out.host.bits-1)
	case info.Float:
		return 0
	case info.YUV && !out.YUV.FullRange:
		return 1 / float32(int(219)<<(bits-8))
	default:
		return 1 / float32(int(1)<<bits-1)
	}
}

var dataFrames = map[spirv.ImageFormat]Format{
	spirv.R16F: Gray32F, spirv.RG16F: RGBA16F, spirv.RGBA16F: RGBA16F, spirv.R32F: Gray32F, spirv.RG32F: RGBA32F, spirv.RGBA32F: RGBA32F,
}

// Output makes img a result of the graph, converted to the output's layout. A
// format with no alpha gets the picture laid over black, in the working space. Signed
// data is not converted, and by default gets a format of floats.
func (g *Graph) Output(name string, img Image) {
	if !g.owns(img.value, "Output") {
		return
	}
	g.results = append(g.results, named[Image]{name, img})
	out, given := g.outputPort(name, img)
	if img.signed && !given {
		out.Layout = Layout{Format: dataFrames[img.format]}
	}
	out.Size, out.PixelAspect = img.size, img.aspect
	if err := pixel.Check(out.Layout); err != nil {
		g.Fail(fmt.Errorf("output %q: %w", name, err))
	}
	if g.find(plan.OutputNode, name) != 0 {
		g.Fail(fmt.Errorf("the output %q is declared twice", name))
	}
	if out.Transfer == HDRVideo && img.space == Linear {
		g.Fail(ErrHDRVideo)
	}
	if g.err != nil {
		return
	}

	switch space := spaceOf(out.Layout); {
	case img.signed:
		out.Alpha = DataAlpha
	case !pixel.Describe(out.Format).HasAlpha():
		img = g.Straight(g.delivered(g.overBlack(img), out), space)
	case out.Alpha == OverBlack, out.Alpha == Opaque && out.host.image != 0:
		out.Alpha = Opaque
		img = g.conversion("clamp", spirv.OpLimit).Constant("OPAQUE", 1).Map(g.Straight(g.delivered(g.overBlack(img), out), space), KeepsAlpha)
	case out.Alpha == Premultiplied:
		img = g.withAlpha(g.Premultiplied(g.delivered(img, out), space))
	default:
		img = g.withAlpha(g.covering(g.delivered(img, out), space))
		if out.Alpha != DataAlpha {
			out.Alpha = img.alpha
		}
	}
	if out.host.finish == 0 {
		img = g.sent(img, out.Layout)
	}
	img.signed = false // what follows is packing, whose channels are the host's
	switch finish := out.host.finish; finish {
	case 0:
	case spirv.OpEncode:
		img = g.conversion("to sRGB", finish).Map(img, KeepsAlpha)
	default:
		img = g.conversion("pack", finish).Constant("VARIANT", truth(out.host.variant)).Map(img, KeepsAlpha)
	}
	if g.err == nil {
		g.addImage(plan.Head{Kind: plan.OutputNode, Name: name, From: img.node, Port: out.planned()}, img)
	}
}
