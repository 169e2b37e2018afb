package compute

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// Planes are a picture of video as it is stored: luma, and then chroma in no, one or two more images. Each is
// data, which holds a sample's code divided by 2^bits. An effect that only moves or averages pixels can work on
// them, which is faster than RGB and keeps the codes that RGB would clip:
//
//	if planes, ok := g.Planes(img); ok {
//		for i := range planes.Count {
//			planes.Images[i] = blur(g, planes.Images[i])
//		}
//		return g.FromPlanes(planes)
//	}
type Planes struct {
	Images [3]Image
	Count  int

	picture Image  // that they were taken from
	layout  Layout // with only Format and YUV set
	moved   bool   // whether a move made them beside RGB, which an output with finer chroma takes instead
}

// A PlaneInfo says what one plane's samples are.
type PlaneInfo struct {
	Channels int // 2 where Cb and Cr are interleaved, as red and green, and else 1

	// Halved is 1 along an axis with a sample for every two pixels, and Cosited where that lies on the even one.
	Halved, Cosited image.Point
	ByFields        bool // whether halved rows belong to the two fields in turn

	// FromRGB has, for each channel, what to multiply the picture's premultiplied RGBA by.
	FromRGB [2]mgl64.Vec4
}

// Info describes plane i.
func (p *Planes) Info(i int) PlaneInfo {
	format := pixel.Describe(p.layout.Format)
	info := PlaneInfo{Channels: format.Steps[i]}
	if i > 0 {
		info.Halved, info.Cosited, info.ByFields = format.Shift, pixel.Cosited(p.layout), pixel.ChromaByFields(p.layout)
	}
	matrix, bias := pixel.ToSamples(p.layout)
	matrix.SetCol(3, bias)
	for c := range info.Channels {
		info.FromRGB[c] = matrix.Row(i + c).Mul(1 / float64(int(1)<<pixel.Bits(p.layout)))
	}
	return info
}

// Size returns the plane's size in a picture of some size.
func (i PlaneInfo) Size(picture image.Point) image.Point {
	return image.Pt((picture.X+i.Halved.X)>>i.Halved.X, (picture.Y+i.Halved.Y)>>i.Halved.Y)
}

// Site returns where the plane's first sample lies, in pixels from the picture's top left corner.
func (i PlaneInfo) Site() mgl64.Vec2 {
	between := i.Halved.Sub(i.Cosited)
	return mgl64.Vec2{0.5 + 0.5*float64(between.X), 0.5 + 0.5*float64(between.Y)}
}

// WithFields is [Image.WithFields] for the picture that the planes make.
func (p *Planes) WithFields(f Fields) Planes {
	result := *p
	result.picture.fields, result.layout.YUV.Fields = f, f
	return result
}

// Match reports whether two pictures' samples lie in the same places and mean the same, so that they can be mixed.
func (p *Planes) Match(other *Planes) bool {
	return p.layout == other.layout && p.Images[0].size == other.Images[0].size
}

// Planes returns img as planes, if it is video that only such effects have touched and the working space is the
// one that it is stored in.
func (g *Graph) Planes(img Image) (Planes, bool) {
	if !g.owns(img.value, "Planes") || img.state.Space != g.converting(img).Working {
		return Planes{}, false
	}
	return g.planesOf(img)
}

// planesOf is Planes in any working space.
func (g *Graph) planesOf(img Image) (Planes, bool) {
	p, ok := g.storedPlanes(img)
	if !ok || p.moved && g.OutputIsFiner(p) {
		return Planes{}, false
	}
	p.moved = false
	return p, true
}

// storedPlanes is planesOf for any output.
func (g *Graph) storedPlanes(img Image) (Planes, bool) {
	if g.err != nil || img.state.IsData() {
		return Planes{}, false
	}
	for _, p := range slices.Backward(g.planes) {
		if p.picture.node == img.node {
			sameColor := p.picture.state.Space == img.state.Space && p.picture.state.SameValues(img.state.Encoding)
			p.picture = img
			return p, sameColor
		}
	}
	n := g.at(img.node)
	if n.Kind != plan.InputNode || !g.fitsPlanes(n.Port.Layout) {
		return Planes{}, false
	}
	p := g.split(img.node, img, n.Port.Layout)
	g.planes = append(g.planes, p)
	return p, true
}

// fitsPlanes reports whether a frame is YUV, and small enough to bind with the 16 bits that it has between steps.
// Planes have fixed sizes, so a graph with dynamic resolution has none.
func (g *Graph) fitsPlanes(l Layout) bool {
	if g.frame.Shape.DynamicResolution {
		return false
	}
	l.YUV.Bits = 16
	_, bytes := pixel.Planes(l, plan.PackBlock)
	return pixel.Describe(l.Format).YUV && bytes <= cmp.Or(g.storageBuffer, bytes)
}

// split returns the planes of a node that is a frame of a picture.
func (g *Graph) split(frame plan.Ref, picture Image, l Layout) Planes {
	p := Planes{picture: picture, layout: samplesOf(l)}
	for i, channels := range pixel.Describe(l.Format).Steps {
		if channels > 0 {
			plane := Image{size: p.Info(i).Size(picture.size), state: colorstate.OfPlane(i, channels)}
			p.Images[i], p.Count = g.addImage(plan.Head{Kind: plan.PlaneNode, From: frame, Index: i}, plane), i+1
		}
	}
	return p
}

// samplesOf returns the part of a layout that says how colours become samples, with the defaults filled in.
func samplesOf(l Layout) Layout {
	l.YUV.Bits, l.YUV.Matrix = pixel.Bits(l), l.Matrix()
	return Layout{Format: l.Format, YUV: l.YUV}
}

// ToPlanes is [Graph.Planes], but converts an opaque picture that has become RGB back to the planes of the first
// input, if that is video. It clips the picture as an output would.
func (g *Graph) ToPlanes(img Image) (Planes, bool) {
	if p, ok := g.Planes(img); ok || g.err != nil {
		return p, ok
	}
	l, stored := g.first, g.firstImage.state
	l.YUV.Matrix, l.Size, l.YUV.Fields = l.Matrix(), img.size, img.fields
	sameColor := img.state.SameValues(stored.Encoding) && stored.Space == g.converting(img).Working
	if img.state.IsData() || img.state.Alpha != Opaque || !sameColor || !g.fitsPlanes(l) {
		return Planes{}, false
	}
	img = g.Straight(img, Working)
	frame := g.addImage(plan.Head{Kind: plan.PackNode, From: img.node, Port: framePort(samplesOf(l), img.size)}, img)
	return g.split(frame.node, img, l), g.err == nil
}

func framePort(samples Layout, size image.Point) plan.Port {
	samples.Size = size
	return plan.Port{Layout: samples}
}

// FromPlanes returns the picture that planes make, at the size of the first. It stays as planes until an effect
// or an output asks for RGB.
func (g *Graph) FromPlanes(p Planes) Image {
	if !g.checkPlanes(&p) {
		return failed
	}
	img := p.picture
	img.size = p.Images[0].size
	img = g.addImage(plan.Head{Kind: plan.FrameNode, Port: framePort(p.layout, img.size)}, img)
	g.at(img.node).Reads = g.readsOf(&p)
	return g.WithPlanes(img, p)
}

// WithPlanes says that planes are the same picture as img, which has just been made in RGB. Each reader then takes
// the form that it needs, and a form that none takes is never run.
func (g *Graph) WithPlanes(img Image, p Planes) Image {
	if g.checkPlanes(&p) && g.owns(img.value, "WithPlanes") && p.Images[0].size != img.size {
		g.Fail(errors.New("planes must have the size of their picture"))
	}
	if g.err != nil {
		return failed
	}
	p.picture = img
	g.planes = append(g.planes, p)
	return img
}

func (g *Graph) checkPlanes(p *Planes) bool {
	if !g.owns(p.picture.value, "a set of planes") {
		return false
	}
	for i, channels := range pixel.Describe(p.layout.Format).Steps {
		img := p.Images[i]
		fits := i < p.Count && img.state == colorstate.OfPlane(i, channels) && img.size == p.Info(i).Size(p.Images[0].size)
		if channels > 0 && g.owns(img.value, "a set of planes") && !fits {
			g.Fail(errors.New("each plane must be like the one that it replaces, and have the size that PlaneInfo.Size gives"))
		}
	}
	return g.err == nil
}

// readsOf lists planes for a node, in memory that the builder's runs share.
func (g *Graph) readsOf(p *Planes) []plan.Read {
	start := len(g.planeReads)
	for _, img := range p.Images[:p.Count] {
		g.planeReads = append(g.planeReads, plan.Read{From: img.node})
	}
	return g.planeReads[start:]
}

func (d *pendingNode) checkQuads(result Image) {
	readsPlane := d.first.state.Plane != 0 && d.Reads[0].Binding == d.Shader.Binding(sourceBinding)
	if !readsPlane || result.state != d.first.state {
		d.fail(errors.New("a pass that works by quads must read a plane as its source before all else, and write one like it"))
	}
}

// Quads has a pass see its source and its target, which are planes, as images of quads. A quad is four neighbouring
// samples of a row, and so four texels or two. That is how planes lie in memory, so such a pass is several times as
// fast, and a filter down the columns needs no other change. Call it before the node has a result.
func (n Node) Quads() Node {
	if d := n.open(); d != nil {
		d.Quads = true
	}
	return n
}
