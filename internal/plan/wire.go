package plan

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/link"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// uniformAlignment is the most words that a device may ask a uniform block to start on.
const uniformAlignment = 256 / 4

// wire works out what the linker needs to make each step's module, and the step's
// bindings, uniforms and groups.
func wire(p *Plan, dispatches []*dispatch, t Target) error {
	for i, d := range dispatches {
		s := &p.Steps[i]
		s.Bound, s.Sampled = make([]int, link.ParametersBinding+1), map[uint32]uint8{}
		w := wirer{Step: s, Target: t, dispatch: d, resources: p.Resources, sizing: &p.sizing}
		c := costOf(d, func(r int) *Resource { return &p.virtual[r] })
		w.freeImages, w.freeSamplers, w.iterations = MaxImages-c.images, MaxSamplers-c.samplers, c.iterations
		s.Uniforms.At = p.Uniforms
		w.kernel(d)
		if w.err != nil {
			return fmt.Errorf("%s: %w", s.Name, w.err)
		}
		s.Uniforms.Count = len(s.fixed)
		p.Uniforms += ceilDiv(len(s.fixed), uniformAlignment) * uniformAlignment
	}
	return nil
}

// A wirer adds a step's parts, which it refers to by their index.
type wirer struct {
	*Step
	Target
	*sizing
	dispatch  *dispatch
	resources []Resource

	freeImages, freeSamplers int
	iterations               int // of the fused operations' loops
	err                      error
}

func (w *wirer) resource(virtual int) *Resource { return &w.resources[w.physical[virtual]] }

// part adds a shader, with room for its parameters and with those that are fixed.
func (w *wirer) part(s Shader, constants []spv.Constant, uniforms map[string][]float64) int {
	length := s.ParameterWords(constants)
	if 4*(len(w.fixed)+length) > maxUniformBytes {
		w.err, length = fmt.Errorf("the parameters are past the limit of %d KiB", spv.MaxParameterBytes>>10), 0
	}
	words := make([]uint32, length)
	for name, values := range uniforms {
		var err error
		words, err = s.Parameters.Set(words, name, values)
		w.err = cmp.Or(w.err, err)
	}
	w.Parts = append(w.Parts, link.Part{
		Module: s.Module, Constants: slices.Clone(constants), Offset: 4 * len(w.fixed), ClampsShared: w.Software,
	})
	w.Shaders, w.fixed = append(w.Shaders, s), append(w.fixed, words...)
	return len(w.Parts) - 1
}

// bind gives one of a part's bindings a number and a resource.
func (w *wirer) bind(part, binding, virtual int) {
	p := &w.Parts[part]
	b := link.Binding{Variable: p.Module.Bindings[binding].Variable, Number: uint32(len(w.Bound))}
	if p.Module.Bindings[binding].Kind == spv.StorageImage {
		b.Format = pixel.DescribeImage(w.resource(virtual).Format).Qualifier
	}
	p.Bindings, w.Bound = append(p.Bindings, b), append(w.Bound, w.physical[virtual])
}

// sample notes how the next binding is to be sampled.
func (w *wirer) sample(n *Node, binding int) {
	for _, r := range n.Reads {
		if r.Binding == binding && r.Sampling != 0 {
			w.Sampled[uint32(len(w.Bound))] = r.Sampling
		}
	}
}

// join makes a seam of one part call a function of another.
func (w *wirer) join(part int, seam string, image spv.ID, other int, function string) {
	p := &w.Parts[part]
	p.Bodies = append(p.Bodies, link.Body{Function: seam, Image: image, Calls: []link.Call{{Part: other, Function: function}}})
}

func (w *wirer) kernel(d *dispatch) {
	tile, constants := w.split(d)
	w.Groups, w.gridOf, w.tile = groupsOf(d.Grid, tile), d.ref, tile
	part := w.call(d.call, constants, d.uniforms)
	isTarget := func(w write) bool { return w.binding == d.Shader.Binding("target") }
	if target := d.target(); target != nil {
		w.store(part, target.resource)
	} else if !d.Shader.Kernel.Stores && !slices.ContainsFunc(d.writes, isTarget) {
		grid := w.part(builtin("io/grid"), nil, sizeOf(d.Size))
		w.join(part, spv.SeamGridSize, 0, grid, "extent")
		w.noteSize(grid, d.ref, -1)
	}
}

// split returns the pixels that one group makes, and the constants that go with that.
// A kernel that includes rows.glsl walks along rows unless its node says otherwise.
func (w *wirer) split(d *dispatch) (tile image.Point, constants []spv.Constant) {
	walk, walks := d.Shader.Constant("vkfxSteps")
	switch size := d.Shader.GroupSize(d.Constants); {
	case d.Tile != image.Point{}:
		return d.Tile, d.Constants
	case !walks:
		return image.Pt(max(size[0], 1), max(size[1], 1)), d.Constants
	}
	group, steps := w.group(rowsWidth, rowsHeight), w.Knobs.Of(rowsSteps)
	if w.iterations > maxFusedIterations {
		group, steps = image.Pt(32, 4), 1
	}
	constants = append(slices.Clone(d.Constants), spv.Constant{ID: walk.ID, Value: uint32(steps)})
	return image.Pt(group.X*steps, group.Y), GroupConstants(constants, d.Shader, group)
}

// call adds a kernel or an operation, and all that it loads.
func (w *wirer) call(c call, constants []spv.Constant, uniforms map[string][]float64) int {
	part := w.part(c.Shader, constants, uniforms)
	offset := w.Parts[part].Offset / 4
	w.args = append(w.args, blockArgs{Span{c.Args.At, min(c.Args.Count, len(w.fixed)-offset)}, offset})
	for _, s := range c.sources {
		if c.direct(s.binding) {
			w.sample(c.Node, s.binding)
			w.bind(part, s.binding, s.resource)
		} else {
			w.load(part, s, c)
		}
	}
	for _, write := range c.writes {
		if c.direct(write.binding) {
			w.bind(part, write.binding, write.resource)
		}
	}
	return part
}

// fuse makes a load or a store run operations.
func (w *wirer) fuse(host int, operations []call) {
	body := link.Body{Function: "fused"}
	for _, c := range operations {
		var calls []link.Call
		part := w.call(c, c.Constants, nil)
		w.join(part, spv.SeamGridSize, 0, host, "extent")
		// What is left of main without Run sets the operation's globals, anew for each pixel.
		if c.Shader.SetsGlobals() {
			w.Parts[part].Bodies = append(w.Parts[part].Bodies, link.Body{Function: spv.Run})
			calls = append(calls, link.Call{Part: part, Function: link.Main})
		}
		calls = append(calls, link.Call{Part: part, Function: spv.Map})
		if c.Emissive {
			around := builtin("ops/emissive")
			largest, _ := around.Constant("LARGEST")
			isOther := func(k spv.Constant) bool { return k.ID != largest.ID }
			part = w.part(around, slices.DeleteFunc(slices.Clone(c.Constants), isOther), nil)
			w.Parts[part].Bodies = []link.Body{{Function: "fused", Calls: calls}}
			calls = []link.Call{{Part: part, Function: spv.Map}}
		}
		body.Calls = append(body.Calls, calls...)
	}
	w.Parts[host].Bodies = append(w.Parts[host].Bodies, body)
}

// Link returns the module that a driver is given for the step.
func (s *Step) Link() (*spirv.Module, error) {
	words, err := link.Link(s.Parts)
	if err != nil {
		return nil, fmt.Errorf("shader %s: %w", s.Kernel, err)
	}
	return spirv.Parse(s.Kernel, spv.Bytes(words))
}

// Key is the same for steps that link to the same module, and is cheaper than linking.
func (s *Step) Key() string {
	var key []byte
	for _, p := range s.Parts {
		key = fmt.Append(append(key, p.Module.Digest[:]...), p.Constants, p.Bindings, p.Bodies, p.Offset)
	}
	return string(key)
}
