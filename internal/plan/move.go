package plan

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/link"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A Move makes an operation one that changes where pixels lie, and not what they are. It
// fuses as a load or a store of its own, round the one that reaches the resource.
type Move struct {
	Moves    bool
	Outgrows bool // it has more background than a store can fill

	// Window says that it is a crop of a YUV input at a place that keeps to its chroma.
	Window bool
	At     image.Point
}

func lastMove(calls []call) int {
	for i, c := range slices.Backward(calls) {
		if c.Move.Moves {
			return i
		}
	}
	return -1
}

// mover adds a move's part, whose function inner is another part's.
func (w *wirer) mover(shader string, c call, inner int, function string) int {
	c.Node = new(*c.Node)
	c.Shader = builtin(shader)
	part := w.call(c, c.Constants, nil)
	w.Parts[part].Setup = true
	w.Parts[part].Bodies = []link.Body{{Function: "inner", Calls: []link.Call{{Part: inner, Function: function}}}}
	return part
}

// loadThrough has a load run operations, and returns the part that stands for their result.
func (w *wirer) loadThrough(load int, operations []call) int {
	at := lastMove(operations)
	if at >= 0 {
		load = w.mover("io/loadmoved", operations[at], w.loadThrough(load, operations[:at]), "fetchInside")
	}
	w.fuse(load, operations[at+1:])
	return load
}

// storeThrough is the same for a store.
func (w *wirer) storeThrough(store int, operations []call) int {
	at := lastMove(operations)
	w.fuse(store, operations[at+1:])
	if at < 0 {
		return store
	}
	return w.storeThrough(w.mover("io/storemoved", operations[at], store, "store"), operations[:at])
}

// windowTo returns the copy of a crop's very samples, or nil if the node is not just that.
func (f *fuser) windowTo(resource int, i Ref) *dispatch {
	v, at := f.values[i], f.Nodes[i].Move.At
	from, to := &f.resources[v.resource], &f.resources[resource]
	l := from.Port.Layout
	l.YUV.Matrix, l.Size = l.Matrix(), to.Size
	sameSamples := from.Role == Input && to.Packing == InSamples && pixel.SameSamples(l, to.Port.Layout)
	if !f.Nodes[i].Move.Window || !sameSamples || pixel.ChromaByFields(l) && at.Y%4 != 0 {
		return nil
	}
	info := pixel.Describe(l.Format)
	whole, _ := pixel.Planes(from.Port.Layout, PackBlock)
	part, _ := pixel.Planes(l, PackBlock)
	uniforms := map[string][]float64{"count": floats(to.Range() / 4), "lastByte": floats(from.Range() - 1)}
	for p, step := range info.Steps {
		corner, start := at, part[p].Offset
		if p > 0 {
			corner = image.Pt(at.X>>info.Shift.X, at.Y>>info.Shift.Y)
		}
		if step == 0 {
			start = to.Range()
		}
		for name, number := range map[string]int{
			"starts": start / 4, "strides": part[p].Stride / 4, "sourceStrides": whole[p].Stride,
			"sourceStarts": whole[p].Offset + corner.Y*whole[p].Stride + corner.X*step*pixel.SampleBytes(l),
		} {
			uniforms[name] = append(uniforms[name], float64(number))
		}
	}
	d := f.wordsTo("window", resource, i)
	d.Name, d.sources[0].pending, d.uniforms = f.Nodes[i].Name, nil, uniforms
	return d
}
