package plan

import (
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
)

// This file plans a video's planes. A plane lies in a buffer: in a frame's, or in one of its own. A buffer is
// written in whole words, so only a dispatch that works by quads stores there. Any other stores to an image.

// transientBits is the precision of samples between steps, so that a chain rounds to its output's only once.
const transientBits = 16

// InQuads returns the size of a plane in quads, which are runs of four samples.
func (c Content) InQuads() image.Point { return image.Pt(ceilDiv(c.Size.X*c.channels(), 4), c.Size.Y) }

func (c Content) channels() int { return pixel.DescribeImage(c.Format).Channels }

// planeName is how steps name the plane that they make.
func (c Content) planeName() string {
	if c.channels() == 2 {
		return "chroma"
	}
	return [...]string{"", "luma", "cb", "cr"}[c.Plane]
}

// result returns the resource for what a node writes.
func result(c Content, byQuads bool) Resource {
	if !byQuads || c.UnormBits == 0 {
		return Resource{Content: c}
	}
	r, quads := Resource{Content: c, Packing: InPlane}, c.InQuads()
	r.Buffer = quads.X * quads.Y * 4 * transientBits / 8
	return r
}

// transientFrame returns a frame of samples that lies between two steps.
func transientFrame(n *Node) Resource {
	r := Resource{Content: n.Content, Packing: InSamples, Port: n.Port, widenedFrom: pixel.Bits(n.Port.Layout)}
	r.Port.Layout.YUV.Bits = transientBits
	r.Buffer = r.Range()
	return r
}

// plane makes a node a plane of the frame that it is from.
func (f *fuser) plane(i Ref) {
	n := &f.Nodes[i]
	frame := f.frames[n.From]
	view := f.add(i, Resource{Content: n.Content, Packing: InPlane, Index: n.Index, frame: frame + 1})
	if at, written := f.writer[frame]; written {
		f.writer[view] = at
	}
	f.values[i].resource = view
}

// pack writes a picture as a frame, for its planes to be read.
func (f *fuser) pack(i Ref) {
	n := &f.Nodes[i]
	f.frames[i] = f.add(i, transientFrame(n))
	f.copyInto(f.frames[i], n.From)
}

// assemble has the planes that a node reads written into a frame. The dispatch that makes one stores it there
// if it can, and else it is copied.
func (f *fuser) assemble(frame int, n *Node) {
	for index, read := range n.Reads {
		v := f.values[read.From]
		r := &f.resources[v.resource]
		// An output's samples have too few bits for another step to go on from.
		unshared := f.uses[read.From] == 1 || f.resources[frame].Role == Transient
		if len(v.pending) > 0 || r.Packing != InPlane || r.frame != 0 || !unshared {
			v.resource = f.add(read.From, Resource{Content: f.Nodes[read.From].Content, Packing: InPlane})
			f.copyInto(v.resource, read.From)
			r = &f.resources[v.resource]
		}
		r.frame, r.Index, r.Buffer = frame+1, index, 0
		f.writer[frame] = max(f.writer[frame], f.writer[v.resource])
	}
}

// owner returns the resource whose memory holds another: a plane's frame, or else that resource itself.
func owner(virtual []Resource, r int) int {
	if virtual[r].frame != 0 {
		return virtual[r].frame - 1
	}
	return r
}

// planeShape returns where a plane lies in its buffer, and a layout that has its kind of samples.
func planeShape(virtual []Resource, r int) (pixel.PlaneShape, pixel.Layout) {
	plane := &virtual[r]
	if plane.frame == 0 {
		stride, samples := plane.Buffer/plane.Size.Y, pixel.Layout{Format: pixel.Gray, YUV: pixel.YUV{Bits: transientBits}}
		return pixel.PlaneShape{Stride: stride, Width: stride, Rows: plane.Size.Y}, samples
	}
	l := virtual[plane.frame-1].Port.Layout
	shapes, _ := pixel.Planes(l, PackBlock)
	return shapes[plane.Index], l
}

// planeAccess returns what plane.glsl is told of a plane.
func (w *wirer) planeAccess(virtual int) (constants map[string]int, uniforms map[string][]float64) {
	r := &w.virtual[virtual]
	shape, l := planeShape(w.virtual, virtual)
	constants = map[string]int{"SAMPLE_BYTES": pixel.SampleBytes(l), "PADDING": pixel.Padding(l), "CHANNELS": r.channels()}
	return constants, map[string][]float64{
		"size": floats(r.Size.X, r.Size.Y), "offset": floats(shape.Offset / 4), "stride": floats(shape.Stride / 4),
		"codes": floats(1 << pixel.Bits(l)),
	}
}

// byTexels adds a part that reaches a plane's quads through another part's function for single texels.
func (w *wirer) byTexels(shader string, c Content, inner int, function string) int {
	s := builtin(shader)
	part := w.part(s, named(s, map[string]int{"CHANNELS": c.channels()}), sizeOf(c.Size))
	w.wrap(part, inner, function)
	return part
}

// loadQuads returns a part that loads a source's quads, given the access to its resource.
func (w *wirer) loadQuads(access int, s source, isCopy bool) int {
	stored := &w.virtual[s.resource]
	content, at := stored.Content, lastMove(s.pending)
	if len(s.pending) > 0 {
		content = s.pending[len(s.pending)-1].Content
	}
	inWords := stored.Packing == InPlane && stored.channels() == content.channels()
	switch {
	case inWords && at < 0:
		return w.loadThrough(access, s.pending)
	case inWords && isCopy && at == len(s.pending)-1 && lastMove(s.pending[:at]) < 0 && !s.pending[at].Move.Transposes:
		const shader = "io/loadmovedquads"
		move := s.pending[at]
		constants := append(named(builtin(shader), map[string]int{"CHANNELS": content.channels()}), move.Constants...)
		return w.mover(shader, move, constants, w.loadThrough(access, s.pending[:at]), "fetchQuad")
	}
	return w.byTexels("io/loadquads", content, w.loadThrough(access, s.pending), "fetch")
}
