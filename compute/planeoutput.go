package compute

import (
	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// This file hands a picture's planes to an output.

// outputPlanes has an output of YUV take the planes of a picture that needs no conversion, if it has them.
func (g *Graph) outputPlanes(n *plan.Node, img Image) {
	out, from := n.Port.Layout, g.at(img.node)
	if !pixel.Describe(out.Format).YUV {
		return
	}
	// A copy reads the input's own samples, though other readers may have those unpacked to RGB.
	if from.Kind == plan.InputNode && pixel.SameSamples(from.Port.Layout, out) {
		n.From = g.samplesNode(img).node
		return
	}
	p, ok := g.planesOf(img)
	if !ok {
		return
	}
	if arranged, ok := g.forOutput(p, out); ok {
		n.From, n.Reads = 0, g.readsOf(&arranged)
	} else if g.at(img.node).Kind == plan.OperationNode {
		n.From = g.FromPlanes(p).node // whose codes have not been clipped to RGB
	}
}

// forOutput returns planes that an output can store as they are, if no more than its depth in limited range or
// its interleaving differs from theirs.
func (g *Graph) forOutput(p Planes, out Layout) (Planes, bool) {
	own, wanted := p.layout, samplesOf(out)
	from, to := pixel.Describe(own.Format), pixel.Describe(wanted.Format)
	sameGrid := to.Channels == 1 || from.Channels == 3 && from.Shift == to.Shift && pixel.Cosited(own) == pixel.Cosited(wanted)
	sameLevels := own.YUV.FullRange == wanted.YUV.FullRange && (own.YUV.Bits == wanted.YUV.Bits || !own.YUV.FullRange)
	if !to.YUV || !sameGrid || !sameLevels || own.YUV.Matrix != wanted.YUV.Matrix && from.Channels > 1 {
		return p, false
	}
	relabeled := func(img Image, i int) Image {
		img.state = colorstate.OfPlane(i, to.Steps[i])
		return img
	}
	switch chroma := p.Images[1]; {
	case to.Channels == 1:
		p.Count = 1
	case to.Steps[1] > from.Steps[1]:
		p.Count, p.Images[1] = 2, g.inline("interleave", "planes/interleave").Read(operandBinding, p.Images[2]).
			Map(relabeled(chroma, 1), KeepsAlpha)
	case to.Steps[1] < from.Steps[1]:
		p.Count = 3
		for c := range 2 {
			p.Images[1+c] = g.inline("deinterleave", "planes/channel").Constant("CHANNEL", float64(c)).
				Map(relabeled(chroma, 1+c), KeepsAlpha)
		}
	}
	return p, true
}
