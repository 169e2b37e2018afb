package plan

import (
	"cmp"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// This file has the only kernels that the planner adds by itself: those that move a
// picture from one resource to another.

func builtin(name string) Shader { return ShaderOf(spirv.Builtin(name)) }

// copyBy returns a dispatch of a kernel from one of its bindings to another.
func (f *fuser) copyBy(kernel, from string, i Ref, to string, resource int) *dispatch {
	n := &Node{Head: Head{Kind: PassNode, Shader: builtin(kernel), Content: Content{Size: f.Nodes[i].Size}, Grid: f.Nodes[i].Size}}
	return &dispatch{call: call{n, i, []source{{n.Shader.Binding(from), f.values[i]}}, []write{{n.Shader.Binding(to), resource}}}}
}

// mapOf returns a plain copy of a node to a new resource.
func (f *fuser) mapOf(i Ref) *dispatch {
	return f.mapTo(f.add(i, Resource{Content: f.Nodes[i].Content}), i)
}

func (f *fuser) mapTo(resource int, i Ref) *dispatch {
	d := f.copyBy("map", "source", i, "target", resource)
	d.copies = true
	return d
}

// copyOf returns the fastest copy of a node to a new resource.
func (f *fuser) copyOf(i Ref) *dispatch {
	return f.copyTo(f.add(i, result(f.Nodes[i].Content, f.Nodes[i].Plane != 0)), i)
}

func (f *fuser) copyTo(resource int, i Ref) *dispatch {
	v := f.values[i]
	from, to := &f.resources[v.resource], &f.resources[resource]
	switch {
	case to.Packing == InPlane:
		d := f.mapTo(resource, i)
		d.Quads, d.Grid = true, to.InQuads()
		return d
	case to.Packing == InSamples && len(v.pending) == 0 && from.Role == Input && pixel.SameSamples(from.Port.Layout, to.Port.Layout):
		return f.wordsTo(resource, i)
	case to.Packing == InSamples:
		d := f.copyBy("pack", "source", i, "To", resource)
		group := f.group(packWidth, packHeight)
		d.Tile = image.Pt(group.X*PackBlock, group.Y<<pixel.Describe(to.Port.Layout.Format).Shift.Y)
		d.unclamped = from.isYUV() && to.isYUV() && !slices.ContainsFunc(v.pending, func(c call) bool { return !c.Move.Moves })
		d.Constants = GroupConstants(named(d.Shader, packingConstants(to, d.unclamped)), d.Shader, group)
		d.uniforms = packingUniforms(to, true)
		d.suffix = "pack"
		if pixel.ChromaByFields(to.Port.Layout) {
			d.Grid.Y = ceilDiv(d.Grid.Y, 4) * 4 // two rows of each field
		}
		return d
	case from.Packing == InSamples && f.Knobs.On(unpackBlocks) && lastMove(v.pending) < 0:
		const steps = 32
		d := f.copyBy("unpack", "source", i, "target", resource)
		d.Tile = image.Pt(8*PackBlock*steps, 1)
		d.Constants = GroupConstants(named(d.Shader, map[string]int{"STEPS": steps}), d.Shader, image.Pt(8, 1))
		if f.fits(d) {
			return d
		}
	}
	return f.mapTo(resource, i)
}

// wordsTo returns a dispatch with an invocation for each word of a packed resource.
func (f *fuser) wordsTo(resource int, i Ref) *dispatch {
	const perRow = 4096
	d, count := f.copyBy("words", "From", i, "To", resource), f.resources[resource].Range()/4
	d.Size = image.Pt(perRow, ceilDiv(count, perRow))
	d.Grid, d.uniforms = d.Size, map[string][]float64{"count": floats(count)}
	return d
}

// named returns those of the constants that the shader has, in its own order.
func named(s Shader, values map[string]int) (set []spv.Constant) {
	for _, c := range s.Constants {
		if value, ok := values[c.Name]; ok {
			set = append(set, spv.Constant{ID: c.ID, Value: uint32(value)})
		}
	}
	return set
}

// GroupConstants appends the constants that give a shader a group size, on each axis
// where it has one for that.
func GroupConstants(set []spv.Constant, s Shader, group image.Point) []spv.Constant {
	for axis, length := range [...]int{group.X, group.Y} {
		if side := s.Group[axis]; side.Special {
			set = append(set, spv.Constant{ID: side.ID, Value: uint32(length)})
		}
	}
	return set
}

// packingConstants and packingUniforms are what packing.glsl is told of a frame.
func packingConstants(r *Resource, unclamped bool) map[string]int {
	l := r.Port.Layout
	info, cosited := pixel.Describe(l.Format), pixel.Cosited(l)
	return map[string]int{
		"SAMPLE_BYTES": pixel.SampleBytes(l), "CHANNELS": info.Channels,
		"FIRST_STEP": info.Steps[0], "CHROMA_STEP": cmp.Or(info.Steps[1], info.Steps[0]),
		"SHIFT_X": info.Shift.X, "SHIFT_Y": info.Shift.Y, "COSITED_X": cosited.X, "COSITED_Y": cosited.Y,
		"FIELDS": truth(pixel.ChromaByFields(l)), "UNCLAMPED": truth(unclamped), "PADDING": pixel.Padding(l),
	}
}

func packingUniforms(r *Resource, stores bool) map[string][]float64 {
	l, original := r.Port.Layout, r.Port.Layout
	original.YUV.Bits = cmp.Or(r.widenedFrom, l.YUV.Bits)
	widening := float64(int(1) << (pixel.Bits(l) - pixel.Bits(original)))
	matrix, bias := pixel.FromSamples(original)
	matrix = matrix.Mul(1 / widening)
	if stores {
		matrix, bias = pixel.ToSamples(original)
		matrix, bias = matrix.Mul(widening), bias.Mul(widening)
	}
	offsets, strides := pixel.Channels(l, PackBlock)
	return map[string][]float64{
		"size": floats(l.Size.X, l.Size.Y), "largest": floats(1<<pixel.Bits(l) - 1),
		"offsets": floats(offsets[:]...), "strides": floats(strides[:]...), "matrix": matrix[:], "bias": bias[:],
	}
}

func floats(ints ...int) (values []float64) {
	for _, v := range ints {
		values = append(values, float64(v))
	}
	return values
}
