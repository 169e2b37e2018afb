package plan

import (
	"cmp"
	"image"
	"slices"
)

// This file lets the plan of a graph with dynamic resolution run at other sizes, in images that are larger
// than their pictures, without being made again.

// sizing is where a plan's sizes came from.
type sizing struct {
	virtual  []Resource  // as fusing left them, one for each value
	physical map[int]int // leads from those to the plan's

	alike        [][2]Ref // nodes that the plan takes to be of one size
	sizeUniforms []sizeUniform
}

// A sizeUniform is where a part's uniforms hold a node's size, and then, if its resource is a rectangle, the corner.
type sizeUniform struct {
	at       int
	node     Ref
	resource int // or -1
}

func (w *wirer) noteSize(part int, node Ref, resource int) {
	w.sizeUniforms = append(w.sizeUniforms, sizeUniform{w.Uniforms.At + w.Parts[part].Offset/4, node, resource})
}

func (h Head) sizeless() Head {
	h.Size, h.Grid, h.Port.Layout.PixelAspect = image.Point{}, image.Point{}, 0
	if h.Port.IsHost() { // where a frame's samples lie depends on its size
		h.Port.Layout.Size = image.Point{}
	}
	h.Tile = image.Pt(min(h.Tile.X, 1), min(h.Tile.Y, 1))
	return h
}

func markExact(dispatches []*dispatch, virtual []Resource) {
	for _, d := range dispatches {
		for _, c := range d.calls() {
			for _, s := range c.sources {
				virtual[s.resource].Exact = virtual[s.resource].Exact || c.direct(s.binding)
			}
			for _, w := range c.writes {
				virtual[w.resource].Exact = virtual[w.resource].Exact || c.direct(w.binding) && c.usage().Measures
			}
		}
	}
	// What a history writes, it reads in the next frame.
	for i, r := range virtual {
		virtual[i].Exact = r.Exact || r.Role == HistoryWrite && slices.ContainsFunc(virtual, func(read Resource) bool {
			return read.Role == HistoryRead && read.Index == r.Index && read.Exact
		})
	}
}

// Serves reports whether the plan is right for a graph that is equal to its own.
func (p *Plan) Serves(g *Graph) bool {
	return !slices.ContainsFunc(p.alike, func(pair [2]Ref) bool { return g.Nodes[pair[0]].Size != g.Nodes[pair[1]].Size })
}

// Extents are what a plan needs at one graph's sizes.
type Extents struct {
	Sizes  []image.Point // of the largest picture in each resource
	Groups []image.Point // of each step
}

// Resize fills f for a graph that the plan serves, and puts its sizes into what [Plan.AppendUniforms] gave.
// corner returns the top left of an input's or an output's rectangle.
func (p *Plan) Resize(f *Extents, uniforms []uint32, g *Graph, corner func(*Resource) image.Point) {
	f.Sizes, f.Groups = f.Sizes[:0], f.Groups[:0]
	for i := range p.Resources {
		f.Sizes = append(f.Sizes, p.Resources[i].Size)
	}
	for i := range p.Steps {
		f.Groups = append(f.Groups, p.Steps[i].Groups)
	}
	if !g.DynamicResolution {
		return
	}
	clear(f.Sizes)
	for virtual, at := range p.physical {
		size := g.Nodes[p.virtual[virtual].sizedBy].Size
		f.Sizes[at] = image.Pt(max(f.Sizes[at].X, size.X), max(f.Sizes[at].Y, size.Y))
	}
	for i := range p.Steps {
		if slices.ContainsFunc(p.Steps[i].Writes, func(r int) bool { return p.Resources[r].Packing == InSamples }) {
			continue // it packs a frame, which keeps its size
		}
		n := &g.Nodes[p.Steps[i].gridOf]
		f.Groups[i] = groupsOf(n.Size, p.Steps[i].tile)
		if n.Kind == PassNode {
			f.Groups[i] = groupsOf(n.Grid, cmp.Or(n.Tile, p.Steps[i].tile))
		}
	}
	put := func(at int, p image.Point) { uniforms[at], uniforms[at+1] = uint32(p.X), uint32(p.Y) }
	for _, n := range p.sizeUniforms {
		put(n.at, g.Nodes[n.node].Size)
		if n.resource >= 0 && p.Resources[n.resource].Port.Host.MaxExtent != (image.Point{}) {
			put(n.at+2, corner(&p.Resources[n.resource]))
		}
	}
}

func groupsOf(grid, tile image.Point) image.Point {
	return image.Pt(ceilDiv(grid.X, tile.X), ceilDiv(grid.Y, tile.Y))
}
