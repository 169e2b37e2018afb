package spv

import (
	"cmp"
	"fmt"
	"slices"
)

// An Interface is what a module must be given in order to run.
type Interface struct {
	CountsGroups bool // whether it reads gl_NumWorkGroups
	Cooperates   bool // whether invocations wait for each other, or work as a subgroup

	Bindings   []Binding // those that the code uses, by rising number
	Constants  []Specialization
	Group      [3]GroupSide
	Parameters Parameters
}

// A Binding is one descriptor of set 0.
type Binding struct {
	Name     string // the variable's, or an unnamed block's
	Number   uint32
	Kind     Kind
	Writes   bool // whether a storage image or buffer lacks the readonly qualifier
	Volume   bool // whether a sampled image is 3D
	Variable ID

	Format uint32 // a storage image's qualifier

	// Size is a buffer's bytes before any array of no stated length, and Stride those
	// of that array's elements.
	Size, Stride int
	Resizable    bool // whether Size depends on a specialization constant
}

// Kind is the kind of descriptor that a binding takes.
type Kind uint8

// The kinds.
const (
	SampledImage Kind = iota
	StorageImage
	UniformBuffer
	StorageBuffer
)

// A Specialization is a constant that can be set, with its default.
type Specialization struct {
	Constant
	Type   Scalar // a bool is a Uint
	IsBool bool
}

// A GroupSide is a workgroup's length on one axis, which a constant may set.
type GroupSide struct {
	Constant
	Special bool
}

// FormatOperand is the word of an OpTypeImage that holds its format.
const FormatOperand = 8

// IsExtended reports whether a format qualifier needs [CapabilityExtendedFormats].
func IsExtended(format uint32) bool {
	const lastCore = 4 // rgba8
	return format > lastCore
}

// Constant finds a specialization constant by name.
func (m *Module) Constant(name string) (Specialization, bool) {
	for _, c := range m.Constants {
		if c.Name == name {
			return c, true
		}
	}
	return Specialization{}, false
}

// Binding returns the index of the binding of that name, or -1.
func (m *Module) Binding(name string) int {
	return slices.IndexFunc(m.Bindings, func(b Binding) bool { return b.Name == name })
}

func (m *Module) reflect() error {
	values, used := m.Values(nil), map[ID]bool{}
	sizes, specialized := m.sizes(values), map[ID]bool{}
	var blocks []ID
	var push ID
	for _, f := range m.defined {
		for in := range f.Code {
			m.Cooperates = m.Cooperates || in.Op().cooperates()
			for id := range in.Uses {
				used[id] = true
			}
		}
	}
	for _, mode := range m.Modes {
		if mode[2] == ModeLocalSize {
			m.Group[0].Value, m.Group[1].Value, m.Group[2].Value = mode.At(3), mode.At(4), mode.At(5)
		}
	}
	for _, in := range m.declared {
		id := in.Result()
		specID, special := m.Decoration(id, DecorationSpecID)
		if special && m.isSettable(in[1]) {
			n := m.NumberOf(in[1])
			constant := Constant{m.Names[id], specID, uint32(values[id].Bits)}
			m.Constants = append(m.Constants, Specialization{constant, n.Type, n.Width == 0})
		}
		for part := range in.Uses {
			special = special || specialized[part]
		}
		if special {
			specialized[id] = true
		}
		builtIn, _ := m.Decoration(id, DecorationBuiltIn)
		m.CountsGroups = m.CountsGroups || builtIn == BuiltInNumWorkgroups
		if builtIn == BuiltInWorkgroupSize {
			for axis := range m.Group {
				side := &m.Group[axis]
				side.Value = uint32(values[in.At(3+axis)].Bits)
				side.ID, side.Special = m.Decoration(in.At(3+axis), DecorationSpecID)
			}
		}
		if in.Op() != OpVariable {
			continue
		}
		switch class := in[3]; {
		case class == ClassPushConstant && (push == 0 || used[id]):
			push = id
		case used[id] && (class == ClassUniformConstant || class == ClassUniform || class == ClassStorageBuffer):
			b, err := m.binding(id, sizes)
			if err != nil {
				return err
			}
			b.Resizable = specialized[id]
			m.Bindings = append(m.Bindings, b)
			if b.Kind == UniformBuffer {
				blocks = append(blocks, id)
			}
		}
	}
	if push != 0 {
		blocks = append(blocks, push)
	}
	m.Parameters = m.layOut(blocks, values)
	m.nameGroupSides()
	slices.SortStableFunc(m.Bindings, func(a, b Binding) int { return cmp.Compare(a.Number, b.Number) })
	for i := 1; i < len(m.Bindings); i++ {
		if a, b := m.Bindings[i-1], m.Bindings[i]; a.Number == b.Number {
			return fmt.Errorf("%q and %q both have binding %d", a.Name, b.Name, a.Number)
		}
	}
	return nil
}

// nameGroupSides gives a name to each constant that has none but sets a side of the workgroup.
func (m *Module) nameGroupSides() {
	for axis, side := range m.Group {
		sets := func(c Specialization) bool { return side.Special && c.ID == side.ID }
		named := slices.ContainsFunc(m.Constants, func(c Specialization) bool { return sets(c) && c.Name != "" })
		if at := slices.IndexFunc(m.Constants, sets); at >= 0 && !named {
			m.Constants[at].Name, m.Constants[at].Value = "local_size_"+"xyz"[axis:axis+1], side.Value
		}
	}
}

func (op Op) cooperates() bool { return op == OpControlBarrier || op >= OpGroupNonUniformElect }

func (m *Module) binding(id ID, sizes map[ID]int) (Binding, error) {
	typ := m.Pointee(id)
	b := Binding{Name: cmp.Or(m.Names[id], m.Names[typ]), Variable: id}
	b.Number, _ = m.Decoration(id, DecorationBinding)
	if set, _ := m.Decoration(id, DecorationDescriptorSet); set != 0 {
		return b, fmt.Errorf("%q is in descriptor set %d: use set 0", b.Name, set)
	}
	_, readOnly := m.Decoration(id, DecorationNonWritable)
	switch t := m.Globals[typ]; {
	case t.Op() == OpTypeSampledImage && m.isPlain(m.Globals[t[2]], dim2D):
		b.Kind = SampledImage
	case t.Op() == OpTypeSampledImage && m.isPlain(m.Globals[t[2]], dim3D):
		b.Kind, b.Volume = SampledImage, true
	case m.isPlain(t, dim2D) && t[7] == 2:
		b.Kind, b.Writes, b.Format = StorageImage, !readOnly, t[FormatOperand]
	case t.Op() == OpTypeStruct && m.IsBuffer(m.Globals[id][3], typ):
		b.Kind, b.Size = StorageBuffer, sizes[typ]
		for i, member := range t[2:] {
			_, memberReadOnly := m.memberDecoration(typ, i, DecorationNonWritable)
			b.Writes = b.Writes || !readOnly && !memberReadOnly
			if m.Globals[member].Op() == OpTypeRuntimeArray {
				stride, _ := m.Decoration(member, DecorationArrayStride)
				b.Stride = min(int(stride), hugeSize)
			}
		}
	case t.Op() == OpTypeStruct:
		b.Kind, b.Size = UniformBuffer, sizes[typ]
	default:
		return b, fmt.Errorf("%q must be one sampler2D, sampler3D, image2D, uniform block or buffer block", b.Name)
	}
	return b, nil
}

// IsBuffer reports whether a block in a storage class is a buffer. SPIR-V 1.0 says so by a decoration.
func (m *Module) IsBuffer(class uint32, block ID) bool {
	_, decorated := m.Decoration(block, DecorationBufferBlock)
	return class == ClassStorageBuffer || decorated
}

// The dimensions of an image, as SPIR-V numbers them.
const dim2D, dim3D = 1, 2

// isPlain is whether t is a float image with no depth comparison, layers or samples.
func (m *Module) isPlain(t Instruction, dim uint32) bool {
	return t.Op() == OpTypeImage && m.Globals[t[2]].Op() == OpTypeFloat && t[3] == dim && t[4] != 1 && t[5] == 0 && t[6] == 0
}
