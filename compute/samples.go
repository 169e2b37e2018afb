package compute

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// Samples describe a picture as luma and chroma, for effects that work on those.
type Samples struct {
	YUV bool // whether the graph's first input is

	// FromRGB takes encoded (r, g, b, 1) to (Y, Cb, Cr, 1), as samples over their largest
	// value. It has the input's matrix and range, or for RGB is BT.709 in full range.
	FromRGB mgl64.Mat4

	// Stored is true of a picture that is still a progressive input with chroma. The rest is then set.
	Stored  bool
	Buffer  Buffer // the frame, as little-endian words
	Bits    int    // of a sample, which takes one byte up to 8 and else two
	Padding int    // the unused bits below each sample, which only P010 has

	// Sample (x, y) of channel c is number Offsets[c] + x·Steps[c] + y·Strides[c].
	Offsets, Steps, Strides [3]int

	// Halved is 1 along an axis on which chroma is, and Cosited where it then lies on the even pixels.
	Halved, Cosited image.Point
}

// Samples returns img's description as luma and chroma.
func (g *Graph) Samples(img Image) (s Samples) {
	if !g.owns(img.value, "Samples") {
		return s
	}
	n, l := g.at(img.node), g.first
	if s.YUV = pixel.Describe(l.Format).YUV; !s.YUV {
		l = Layout{Format: YUV444, YUV: YUV{Matrix: BT709, FullRange: true}}
	} else if stored := n.Port.Layout; n.Kind == plan.InputNode && pixel.Describe(stored.Format).YUV {
		l, s.Stored = stored, !img.state.IsData() && stored.Format != Gray && !pixel.ChromaByFields(stored)
	}
	matrix, bias := pixel.ToSamples(l)
	matrix.SetCol(3, bias)
	s.FromRGB = matrix.Mul(1 / float64(int(1)<<pixel.Bits(l)-1))
	s.FromRGB.SetRow(3, mgl64.Vec4{3: 1})
	if !s.Stored {
		return s
	}
	info := pixel.Describe(l.Format)
	offsets, strides := pixel.Channels(l, plan.PackBlock)
	s.Offsets, s.Strides, s.Steps = [3]int(offsets[:3]), [3]int(strides[:3]), [3]int{info.Steps[0], info.Steps[1], info.Steps[1]}
	s.Bits, s.Padding, s.Halved, s.Cosited = pixel.Bits(l), pixel.Padding(l), info.Shift, pixel.Cosited(l)
	s.Buffer = g.samplesNode(img)
	return s
}

// samplesNode returns the buffer of a picture that is a YUV input.
func (g *Graph) samplesNode(img Image) Buffer {
	n := g.at(img.node)
	_, bytes := pixel.Planes(n.Port.Layout, plan.PackBlock)
	return g.addBuffer(plan.Head{Kind: plan.SamplesNode, Name: n.Name, From: img.node}, min(bytes, maxBufferBytes))
}
