package passes

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// This file makes a shader's specialization constants its parameters.

// reflectConstants leaves out vkfx's own, and any whose name or id a parameter already has.
func (c *ShaderCode) reflectConstants() {
	m := spv.Of(c.source.Module)
	for i := range m.Constants {
		constant := &m.Constants[i]
		name := strings.ToLower(constant.Name)
		hasID := func(f shaderField) bool { return f.constant != nil && f.constant.ID == constant.ID }
		if name == "" || strings.HasPrefix(name, "vkfx") || name == fileParam || name == defineParam ||
			c.field(name) != nil || slices.ContainsFunc(c.fields, hasID) {
			continue
		}
		number := spv.Number{Type: constant.Type, Width: 32}
		def := number.Value(uint64(constant.Value))
		if constant.Type == spv.Float {
			def, _ = strconv.ParseFloat(strconv.FormatFloat(def, 'g', -1, 32), 64) // as its author wrote it
		}
		f := shaderField{Field: spirv.Field{Name: constant.Name, Type: spirv.Scalar(constant.Type), Count: 1}, constant: constant}
		f.parameter = parameter{name: name, help: "a specialization constant", def: valueOf(def)}
		f.low, f.high = number.Range()
		f.sizesGroup = slices.ContainsFunc(m.Group[:], func(side spv.GroupSide) bool { return side.Special && side.ID == constant.ID })
		if f.sizesGroup {
			f.low, f.high, f.help = 1, math.MaxUint16, "a side of the workgroup"
		} else if constant.IsBool {
			f.high = 1
		}
		c.addField(f)
	}
}

// specialize sets a constant that was given. A side of the workgroup is always set, since the compiler gives
// that a default of its own, which may differ from that of the named constant with its id.
func (r shaderRun) specialize(f *shaderField) {
	if values := r.values[f.name]; len(values) > 0 {
		r.node.Constant(f.Name, values[0])
	} else if f.sizesGroup {
		r.node.Constant(f.Name, f.def.all[0])
	}
}

// specializedSize returns the size of a buffer that the given constants may have changed, and else 0.
func (r shaderRun) specializedSize(b *shaderBinding) int {
	m := spv.Of(r.source.Module)
	declared := &m.Bindings[slices.IndexFunc(m.Bindings, func(own spv.Binding) bool { return own.Number == b.Number })]
	if !declared.Resizable {
		return 0
	}
	var set []spv.Constant
	for i := range r.fields {
		if f, values := &r.fields[i], r.values[r.fields[i].name]; f.constant != nil && len(values) > 0 {
			set = append(set, spv.Constant{ID: f.constant.ID, Value: f.constant.Type.Bits(values[0])})
		}
	}
	return m.BufferSize(declared.Variable, set)
}
