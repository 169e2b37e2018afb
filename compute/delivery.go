package compute

import (
	"cmp"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// This file converts colour between a port and the graph.

// received brings an input's samples into the range and the scale that effects work in.
func (g *Graph) received(img Image, l Layout) Image {
	switch {
	case l.Transfer == ScRGB:
		toWhite := pixel.Conversion(Rec709, Rec2020).Mul(pixel.ScRGBNits / float64(img.white))
		return g.limit(g.mixing("from scRGB", toWhite).Map(g.finite(img, true), KeepsAlpha))
	case pixel.Describe(l.Format).Float:
		return g.limit(img)
	case hasVideoRange(l):
		black, span := videoRange(l)
		return g.conversion(fullRange, spirv.OpColor).Set("gain", 1/span).Set("lift", -black/span).Map(img, KeepsAlpha)
	}
	return img
}

const fullRange = "to full range"

func hasVideoRange(l Layout) bool {
	return l.VideoRange && !pixel.Describe(l.Format).YUV && !pixel.Describe(l.Format).Float
}

func videoRange(l Layout) (black, span float64) {
	unit := float64(int(1)<<(pixel.Bits(l)-8)) / float64(int(1)<<pixel.Bits(l)-1)
	return 16 * unit, 219 * unit
}

// sent undoes received, for an image in its output's coding, space and alpha.
func (g *Graph) sent(img Image, l Layout) Image {
	switch {
	case g.err != nil || img.signed:
	case l.Transfer == ScRGB:
		fromWhite := pixel.Conversion(img.primaries, Rec709).Mul(float64(img.white) / pixel.ScRGBNits)
		return g.mixing("to scRGB", fromWhite).Constant("SIGNED", 1).Map(img, KeepsAlpha)
	case hasVideoRange(l):
		// A copy keeps the codes beyond black and white.
		if n := &g.shape.Nodes[img.node]; n.Kind == plan.OperationNode && n.Name == fullRange && pixel.Bits(g.shape.Nodes[n.From].Port.Layout) == pixel.Bits(l) {
			img.node = n.From
			return img
		}
		black, span := videoRange(l)
		return g.conversion("to video range", spirv.OpColor).Set("gain", span).Set("lift", black).Map(img, KeepsAlpha)
	default:
		return g.fitFloats(img, l.Format)
	}
	return img
}

// ForOutput converts img to the transfer and the primaries of the named output, as
// [Graph.Output] would. It is for a last effect that works on the output's own steps.
func (g *Graph) ForOutput(name string, img Image) Image {
	out, _ := g.outputPort(name, img)
	if pixel.Check(withSize(out.Layout, img)) != nil {
		return img // Output says why
	}
	return g.delivered(img, out)
}

func withSize(l Layout, img Image) Layout {
	l.Size = img.size
	return l
}

func (g *Graph) delivered(img Image, out port) Image {
	if img.space == data || img.hdr || img.delivered || out.Transfer == HDRVideo || g.err != nil {
		return img
	}
	to, stated := codingOf(out.Layout), out.Nits
	to.white = cmp.Or(stated.White, img.white)
	switch {
	case pixel.IsSDR(out.Layout):
		if display := cmp.Or(stated.Peak, to.white); img.kind == highLight || stated.Peak > 0 && img.kind != shownLight {
			img = g.fitted(g.InPrimaries(img, to.primaries), img.white, display, img.white/display)
		}
	case to.kind == sceneLight:
		if stated.Peak > 0 && img.kind != shownLight {
			img = g.fitted(g.InPrimaries(img, to.primaries), to.white, stated.Peak, 1)
		}
	default:
		most := float32(pixel.PQNits)
		if to.transfer == HLG {
			most = pixel.HLGNits
		}
		// A host's numbers may come and go with no new pipeline.
		if out.host.image != 0 || stated != (Nits{}) || to.transfer == HLG && img.transfer != HLG && img.peak*to.white > most {
			img = g.fitted(g.InPrimaries(img, to.primaries), to.white, cmp.Or(stated.Peak, most), 1)
		}
	}
	if !img.sameValues(to) {
		img = g.InPrimaries(img, to.primaries)
	}
	img.coding, img.delivered = to, true
	return img
}
