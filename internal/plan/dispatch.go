package plan

import (
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// A value is a node as fusing finds it: a resource, and the operations that whoever
// loads it must still run.
type value struct {
	resource int
	pending  []call
}

// A call is a node's shader with resources for its bindings.
type call struct {
	*Node
	ref     Ref // the node, or for one of the planner's own, that which it copies
	sources []source
	writes  []write
}

// A source is a value that is read, and a write a resource that is written. Their
// bindings are indexes into the shader's.
type (
	source struct {
		binding int
		value
	}
	write struct{ binding, resource int }
)

// A dispatch is a kernel's call, with the operations fused into its loads and its store.
type dispatch struct {
	call
	stored []call

	// The rest is for the planner's own kernels.
	uniforms  map[string][]float64 // parameters, by name
	suffix    string               // of the step's name
	copies    bool                 // the kernel loads each pixel once and stores it, so it has room for more
	unclamped bool                 // it converts YUV to YUV with no effect between, so colours outside the RGB gamut are kept
}

// usage is what the call's shader does with its bindings.
func (c *call) usage() *spv.Usage {
	if c.Kind == PassNode || c.Move.Moves {
		return &c.Shader.Kernel
	}
	return c.Shader.Operation
}

// direct reports whether the shader reaches a binding outside the seams, and so needs
// a finished image in it.
func (c *call) direct(binding int) bool { return c.usage().Bindings[binding].Direct }

// target returns the write that goes through the store seam, or nil.
func (d *dispatch) target() *write {
	if at := slices.IndexFunc(d.writes, func(w write) bool { return !d.direct(w.binding) }); at >= 0 {
		return &d.writes[at]
	}
	return nil
}

// calls returns the kernel's call, and then each fused one.
func (d *dispatch) calls() []call {
	all := d.appendTo(nil)
	for _, c := range d.stored {
		all = c.appendTo(all)
	}
	return all
}

// appendTo appends the call, and those fused into its loads.
func (c *call) appendTo(all []call) []call {
	all = append(all, *c)
	for _, s := range c.sources {
		for _, pending := range s.pending {
			all = pending.appendTo(all)
		}
	}
	return all
}

// resources returns what the dispatch reads and what it writes, each once.
func (d *dispatch) resources() (reads, writes []int) {
	for _, c := range d.calls() {
		for _, s := range c.sources {
			reads = appendNew(reads, s.resource)
		}
		for _, w := range c.writes {
			writes = appendNew(writes, w.resource)
		}
	}
	return reads, writes
}

func appendNew(list []int, item int) []int {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
