package plan

import (
	"cmp"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

type fuser struct {
	*Graph
	Target
	uses       []int
	values     []value       // by node
	results    map[Ref][]Ref // by pass
	frames     map[Ref]int   // the resource of an input or a PackNode, whatever its value has become
	resources  []Resource
	dispatches []*dispatch
	writer     map[int]int // the dispatch that writes a resource
}

// fuse turns the live nodes into dispatches, which write resources of their own.
//
// An operation goes into the store of the dispatch before it if it can, where it runs
// once a pixel. Otherwise it waits for the load of the next, and only failing that
// does it get a dispatch.
func fuse(g *Graph, uses []int, t Target) ([]*dispatch, []Resource) {
	f := &fuser{
		Graph: g, Target: t, uses: uses, values: make([]value, len(g.Nodes)),
		results: map[Ref][]Ref{}, frames: map[Ref]int{}, writer: map[int]int{},
	}
	for i, n := range g.Nodes {
		if n.Kind == ResultNode {
			f.results[n.From] = append(f.results[n.From], Ref(i))
		}
	}
	var overwriting []*Node
	for i := Ref(1); int(i) < len(g.Nodes); i++ {
		switch n := &g.Nodes[i]; {
		case uses[i] == 0:
		case n.Kind == PassNode:
			f.pass(i)
		case n.Kind == PackNode:
			f.pack(i)
		case n.Kind == OutputNode && n.Port.Host.Shared:
			overwriting = append(overwriting, n)
		case n.Kind == OutputNode:
			f.output(n)
		default:
			f.value(i)
		}
	}
	// An output that is also an input is written when nothing needs that input any more.
	for _, n := range overwriting {
		if f.readsOverwritten(f.copyOf(n.From)) {
			f.store(n.From)
		}
	}
	for _, n := range overwriting {
		f.output(n)
	}
	return f.dispatches, f.resources
}

func (f *fuser) value(i Ref) {
	switch n := &f.Nodes[i]; n.Kind {
	case InputNode:
		f.values[i].resource = f.add(i, f.port(n, Input))
		f.frames[i] = f.values[i].resource
	case SamplesNode:
		f.values[i].resource = f.frames[n.From]
		return
	case PlaneNode:
		f.plane(i)
	case FrameNode:
		f.values[i].resource = f.add(i, transientFrame(n))
		f.assemble(f.values[i].resource, n)
	case TableNode:
		f.values[i].resource = f.add(i, Resource{Name: n.Name, Role: Lookup, Content: n.Content, Index: n.Index})
	case HistoryNode:
		f.values[i].resource = f.add(i, Resource{Name: n.Name, Role: HistoryRead, Content: n.Content, Index: n.Index})
	case StorageNode:
		f.values[i].resource = f.add(i, Resource{Name: n.Name, Role: Stored, Content: n.Content, Index: n.Index})
	case OperationNode:
		f.operation(i, f.callOf(i))
	case RememberNode:
		f.remember(i)
	}
	if worthStoring(f.values[i], min(f.uses[i], 2), f.resources) {
		f.store(i)
	}
}

// add returns a new resource for a node.
func (f *fuser) add(i Ref, r Resource) int {
	r.sizedBy = i
	f.resources = append(f.resources, r)
	return len(f.resources) - 1
}

func (f *fuser) fits(d *dispatch) bool { return fits(d, f.resources, f.Target) }

func (f *fuser) append(d *dispatch) *dispatch {
	for _, w := range d.writes {
		f.writer[w.resource] = len(f.dispatches)
	}
	f.dispatches = append(f.dispatches, d)
	return d
}

// store runs what is pending on a node, in a dispatch of its own.
func (f *fuser) store(i Ref) {
	f.values[i] = value{resource: f.append(f.copyOf(i)).target().resource}
}

// finish leaves nothing for a node's loads to work out.
func (f *fuser) finish(i Ref) {
	if v := f.values[i]; len(v.pending) > 0 || f.resources[v.resource].Packing == InSamples && f.Nodes[i].Kind != SamplesNode {
		f.store(i)
	}
}

// makeBindable makes a node something that a shader can bind as it is.
func (f *fuser) makeBindable(i Ref) {
	if v := f.values[i]; f.Nodes[i].Plane != 0 && (len(v.pending) > 0 || !f.resources[v.resource].IsImage()) {
		f.values[i] = value{resource: f.append(f.mapOf(i)).target().resource}
	}
	f.finish(i)
	if r := &f.resources[f.values[i].resource]; r.blueFirst() || r.Port.Host.MaxExtent != (image.Point{}) {
		f.store(i)
	} else if r.Packing != InSamples {
		r.Packing = AsIs
	}
}

// open returns the dispatch that stores a node, if no one else needs what it stores.
func (f *fuser) open(i Ref) *dispatch {
	v := f.values[i]
	at, written := f.writer[v.resource]
	if !written || len(v.pending) > 0 || f.uses[i] > 1 || f.resources[v.resource].Role != Transient {
		return nil
	}
	if target := f.dispatches[at].target(); target == nil || target.resource != v.resource {
		return nil
	}
	return f.dispatches[at]
}

func (f *fuser) sourcesOf(n *Node) (sources []source) {
	for _, r := range n.Reads {
		sources = append(sources, source{r.Binding, f.values[r.From]})
	}
	return sources
}

// callOf returns an operation's call. What it reads besides its own pixel is finished first,
// unless that takes only a conversion or two.
func (f *fuser) callOf(i Ref) call {
	n := &f.Nodes[i]
	c, buffers := call{Node: n, ref: i}, 2 // of the copy that may have to run it
	for _, r := range n.Reads {
		if n.Shader.Bindings[r.Binding].Kind == spv.StorageBuffer {
			buffers++
		}
	}
	for _, r := range n.Reads {
		resamples := f.Nodes[r.From].Size != n.Size && n.Plane == 0
		if !f.Optimize || resamples || !f.onlyConverts(f.values[r.From]) {
			f.finish(r.From)
		}
		if packing := f.resources[f.values[r.From].resource].Packing; packing == InWords || packing == InPlane {
			buffers++
		}
		if c.direct(r.Binding) || buffers > MaxBuffers {
			f.makeBindable(r.From)
		}
	}
	c.sources = f.sourcesOf(n)
	return c
}

func (f *fuser) onlyConverts(v value) bool {
	const most = 2
	return len(v.pending) <= most && f.resources[v.resource].Packing != InSamples &&
		!slices.ContainsFunc(v.pending, func(c call) bool { return !c.Inline || c.Move.Moves || len(c.sources) > 0 })
}

func (f *fuser) operation(i Ref, c call) {
	fusable := c.Inline || f.Optimize
	if d := f.open(c.From); d != nil && fusable && !c.Move.Outgrows && f.storeIn(d, i, c) {
		return
	}
	alone := f.mapOf(c.From)
	alone.stored = []call{c}
	if !f.fits(alone) {
		f.makeBindable(c.From)
	}
	// An operation that writes must run exactly once for each pixel, which no load promises.
	if fusable && len(c.writes) == 0 || c.Move.Moves {
		v := f.values[c.From]
		f.values[i] = value{v.resource, append(slices.Clip(v.pending), c)}
		if !fusable {
			f.store(i)
		}
		return
	}
	if !f.storeIn(f.append(f.copyOf(c.From)), i, c) {
		f.dispatches = f.dispatches[:len(f.dispatches)-1]
		f.storeIn(f.append(f.mapOf(c.From)), i, c)
	}
}

// storeIn puts node i's call into the store of a dispatch already made, if it can go there.
func (f *fuser) storeIn(d *dispatch, i Ref, c call) bool {
	target := d.target().resource
	// A quad is stored whole, where the kernel made it.
	if d.Quads && (c.Move.Moves || c.Format != f.resources[target].Format) {
		return false
	}
	for _, s := range c.sources {
		if at, written := f.writer[s.resource]; written && at >= f.writer[target] {
			return false
		}
	}
	d.stored = append(d.stored, c)
	if !f.fits(d) {
		d.stored = d.stored[:len(d.stored)-1]
		return false
	}
	r := &f.resources[target]
	if r.sizedBy = i; r.Packing != InPlane {
		r.Content = c.Content
	}
	f.values[i] = value{resource: target}
	return true
}

// remember has a pass write straight into the history where that holds the same.
func (f *fuser) remember(i Ref) {
	n := &f.Nodes[i]
	history := Resource{Name: n.Name, Role: HistoryWrite, Content: n.Content, Index: n.Index, sizedBy: i}
	if history.IsImage() {
		history.Format = f.historyFormat(history.Content)
	}
	v := f.values[n.From]
	if r := &f.resources[v.resource]; len(v.pending) == 0 && r.Role == Transient && r.Packing == AsIs &&
		r.Content == history.Content {
		*r, f.values[i] = history, v
		return
	}
	f.operation(i, call{Node: n, ref: i, writes: []write{{n.Shader.Binding("history"), f.add(i, history)}}})
}

func (f *fuser) pass(i Ref) {
	n := &f.Nodes[i]
	d := &dispatch{call: call{Node: n, ref: i}}
	for _, ref := range f.results[i] {
		binding := f.Nodes[ref].Index
		f.values[ref].resource = f.add(ref, result(f.Nodes[ref].Content, n.Quads && !d.direct(binding)))
		d.writes = append(d.writes, write{binding, f.values[ref].resource})
	}
	for _, r := range n.Reads {
		if d.direct(r.Binding) {
			f.makeBindable(r.From)
		} else if worthStoring(f.values[r.From], cmp.Or(n.Loads, d.usage().Bindings[r.Binding].Fetches), f.resources) {
			f.store(r.From)
		}
	}
	// Bindable sources always fit, and the first is the likeliest to gain by fusing.
	for _, r := range slices.Backward(n.Reads) {
		d.sources = f.sourcesOf(n)
		if !f.fits(d) {
			f.makeBindable(r.From)
		}
	}
	d.sources = f.sourcesOf(n)
	f.append(d)
}

func (f *fuser) readsOverwritten(d *dispatch) bool {
	reads, _ := d.resources()
	return slices.ContainsFunc(reads, func(r int) bool { return f.resources[r].overwritten() })
}

// output has the dispatch that makes an output write it, or else adds one.
func (f *fuser) output(n *Node) {
	out := f.add(n.From, f.port(n, Output))
	if len(n.Reads) > 0 {
		f.assemble(out, n)
		return
	}
	if d := f.open(n.From); d != nil && f.resources[out].Packing != InSamples {
		target := d.target()
		early := n.Port.Host.Shared && slices.ContainsFunc(f.dispatches[f.writer[target.resource]:], f.readsOverwritten)
		before := target.resource
		target.resource = out
		if !early && f.fits(d) {
			return
		}
		target.resource = before
	}
	f.copyInto(out, n.From)
}

// copyInto adds the dispatch that copies a node to a resource.
func (f *fuser) copyInto(resource int, i Ref) {
	d := f.copyTo(resource, i)
	if !f.fits(d) {
		f.store(i)
		d = f.copyTo(resource, i)
	}
	f.append(d)
}
