package compute

import (
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/spirv"
)

// A value is a node's image as fusing finds it: a resource, and the operations
// that whoever loads it must still run.
type value struct {
	resource int
	pending  []hop
}

type fuser struct {
	Plan
	g      *Graph
	traits traits
	uses   []int
	values []value
	writer map[int]int // the step that writes a resource
}

// fuse turns the live nodes into steps, each with a resource of its own.
//
// An operation goes into the store hook of the step before it if it can, where
// it runs once a pixel. Otherwise it waits for the load hook of the next, and
// only failing that does it get a dispatch.
func fuse(g *Graph, uses []int, t traits) *Plan {
	f := &fuser{g: g, traits: t, uses: uses, values: make([]value, len(g.nodes)), writer: map[int]int{}}
	var last []*node // outputs that overwrite an input
	for i := ref(1); int(i) < len(g.nodes); i++ {
		if uses[i] == 0 {
			continue
		}
		switch n := &g.nodes[i]; n.kind {
		case inputNode:
			f.values[i].resource = f.port(n, Input)
		case historyNode:
			f.values[i].resource = f.history(n.history, HistoryRead)
		case pixelNode:
			f.pixel(i)
		case passNode:
			f.values[i].resource = f.pass(n)
		case outputNode:
			if n.layout.host.shared {
				last = append(last, n)
			} else {
				f.output(n)
			}
		}
		if uses[i] > 1 && f.costly(f.values[i]) {
			f.store(i)
		}
	}
	for _, n := range last {
		if v := f.values[n.reads[0]]; f.overwritten(v.resource) || slices.ContainsFunc(v.pending, func(h hop) bool { return f.overwritten(h.operand) }) {
			f.store(n.reads[0])
		}
	}
	for _, n := range last {
		f.output(n)
	}
	return &f.Plan
}

// overwritten reports whether a resource is an input that is also an output.
func (f *fuser) overwritten(r int) bool {
	return r != none && f.Resources[r].Role == Input && f.Resources[r].layout.host.shared
}

// needsOverwritten reports whether s or a later step reads such an input.
func (f *fuser) needsOverwritten(s *Step) bool {
	return slices.ContainsFunc(f.Steps[f.writer[s.target]:], func(s Step) bool { return slices.ContainsFunc(s.images[:], f.overwritten) })
}

func (f *fuser) add(r Resource) int {
	f.Resources = append(f.Resources, r)
	return len(f.Resources) - 1
}

// port adds an input or output, as a buffer or as an image.
func (f *fuser) port(n *node, role Role) int {
	l := n.layout
	r := Resource{Name: n.name, Role: role, Size: l.Size, layout: l, image: f.traits.imageFormat(l)}
	if r.image == device.RGBA8 && f.traits.software && l.host.image == 0 && l.Bytes() <= f.traits.storageBuffer {
		r.image = 0
	}
	return f.add(r)
}

func (f *fuser) history(index int, role Role) int {
	h := f.g.histories[index]
	return f.add(Resource{Name: h.name, Role: role, Size: h.size, image: device.RGBA32F, history: index})
}

// costly reports whether loading v takes more than one read.
func (f *fuser) costly(v value) bool {
	return f.Resources[v.resource].inSamples() || slices.ContainsFunc(v.pending, func(h hop) bool { return h.operand != none })
}

// step appends a dispatch of n that writes a new transient image.
func (f *fuser) step(n node, sources [4]value) *Step {
	s := Step{work: work{pass: n, history: none}}
	s.images = [6]int{none, none, none, none, none, none}
	for i, v := range sources {
		if n.reads[i] != 0 {
			s.images[i] = v.resource
			s.extend(i, v.pending...)
		}
	}
	s.target = f.add(Resource{Size: n.size, data: n.data})
	f.writer[s.target] = len(f.Steps)
	f.Steps = append(f.Steps, s)
	return &f.Steps[len(f.Steps)-1]
}

// copyStep appends a dispatch of a kernel that only loads a node's image and stores it.
func (f *fuser) copyStep(kernel string, i ref) *Step {
	n := &f.g.nodes[i]
	if kernel == "map" && f.g.Tuning() == CPU && f.Resources[f.values[i].resource].inSamples() {
		kernel = "unpack"
	}
	return f.step(node{size: n.size, data: n.data, reads: [4]ref{i}, kernel: spirv.Builtin(kernel)}, [4]value{f.values[i]})
}

// store runs what is pending on a node's image, in a dispatch of its own.
func (f *fuser) store(i ref) {
	f.values[i] = value{resource: f.copyStep("map", i).target}
}

// asImage returns the node's value in a form that a sampler can read.
func (f *fuser) asImage(i ref) value {
	switch r := &f.Resources[f.values[i].resource]; {
	case r.Role != Input || r.image != 0:
	case r.layout.Format == RGBA8:
		r.image = device.RGBA8
	default:
		f.store(i)
	}
	// Only source 0 can have its red and blue swapped.
	if f.Resources[f.values[i].resource].layout.Format == BGRA8 {
		f.store(i)
	}
	return f.values[i]
}

// finished returns an image that holds the node's value with nothing pending.
func (f *fuser) finished(i ref) int {
	if len(f.values[i].pending) > 0 {
		f.store(i)
	}
	return f.asImage(i).resource
}

// open returns the step that makes a node's image, if no one else needs that.
func (f *fuser) open(i ref) *Step {
	v := f.values[i]
	if at, ok := f.writer[v.resource]; ok && len(v.pending) == 0 && f.uses[i] == 1 && f.Steps[at].pass.kernel.Hooked {
		return &f.Steps[at]
	}
	return nil
}

func (f *fuser) pixel(i ref) {
	n := &f.g.nodes[i]
	from, h := n.reads[0], hop{node: i, operand: none}
	if n.reads[1] != 0 {
		h.operand = f.finished(n.reads[1])
	}
	fusable := n.inline || f.g.Optimized()
	if s := f.open(from); s != nil && fusable && f.canStore(s, h) {
		f.storeIn(s, h)
		return
	}
	if !fits(append(slices.Clip(f.values[from].pending), h)) {
		f.store(from)
	}
	v := f.values[from]
	if fusable && n.op != spirv.OpRemember {
		f.values[i] = value{v.resource, append(slices.Clip(v.pending), h)}
		return
	}
	f.storeIn(f.copyStep("map", from), h)
}

// canStore reports whether h can join the store hook of a step already made.
func (f *fuser) canStore(s *Step, h hop) bool {
	if at, ok := f.writer[h.operand]; ok && at >= f.writer[s.target] {
		return false
	}
	if f.g.nodes[h.node].op == spirv.OpRemember && s.history != none {
		return false
	}
	return fits(append(slices.Concat(s.hooks[:]...), h))
}

func (f *fuser) storeIn(s *Step, h hop) {
	n := &f.g.nodes[h.node]
	s.extend(storeHook, h)
	if n.op == spirv.OpRemember {
		s.history = f.history(n.history, HistoryWrite)
	}
	f.Resources[s.target].data = n.data
	f.values[h.node] = value{resource: s.target}
}

func (f *fuser) pass(n *node) int {
	var sources [4]value
	var hops []hop
	for i, read := range n.reads {
		if read == 0 {
			continue
		}
		v := f.values[read]
		switch {
		case !n.kernel.Hooked:
			f.finished(read)
		case n.rereads && f.costly(v), !fits(slices.Concat(hops, v.pending)):
			f.store(read)
		case i > 0:
			f.asImage(read)
		}
		sources[i] = f.values[read]
		hops = append(hops, sources[i].pending...)
	}
	return f.step(*n, sources).target
}

// output makes the step that writes an output, or takes over the last one.
func (f *fuser) output(n *node) {
	from, out := n.reads[0], f.port(n, Output)
	v := f.values[from]
	var s *Step
	switch in := f.Resources[v.resource]; {
	case !f.Resources[out].inSamples():
		if s = f.open(from); s == nil || n.layout.host.shared && f.needsOverwritten(s) {
			s = f.copyStep("map", from)
		}
	case len(v.pending) == 0 && in.Role == Input && in.layout.sameSamples(n.layout):
		s = f.copyStep("words", from)
	default:
		s = f.copyStep("pack", from)
	}
	s.target = out
}

// fits reports whether one dispatch has the slots and the operands for hops.
func fits(hops []hop) bool {
	var operands []int
	for _, h := range hops {
		if h.operand != none && !slices.Contains(operands, h.operand) {
			operands = append(operands, h.operand)
		}
	}
	return len(hops) <= maxSlots && len(operands) <= maxOperands
}

// extend adds hops to a hook, and binds their operands.
func (w *work) extend(hook int, hops ...hop) {
	w.hooks[hook] = append(w.hooks[hook], hops...)
	for _, h := range hops {
		if operands := w.images[firstOperand:]; !slices.Contains(operands, h.operand) && h.operand != none {
			operands[slices.Index(operands, none)] = h.operand
		}
	}
}
