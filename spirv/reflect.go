package spirv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// An operand is a number that a specialization constant may replace.
type operand struct {
	value, id uint32
	special   bool
}

// A target is an id, or with member above 0, member-1 of that struct.
type target struct{ id, member uint32 }

type decoration struct {
	target
	kind uint32
}

// symbols indexes a module's declarations by id.
type symbols struct {
	defs        map[uint32]instruction
	offsets     map[uint32]int // of image types, in words
	names       map[target]string
	decorations map[decoration]uint32
	used        map[uint32]bool
	sizes       map[uint32]int    // of types, in bytes
	values      map[uint32]uint32 // of scalar constants, once specialized
	overrides   []Constant
	variables   []instruction
	constants   []uint32
	localSize   instruction
	groupSize   uint32 // id of the WorkgroupSize built-in, which overrides localSize
	hasMain     bool
}

func scan(words []uint32, overrides []Constant) (*symbols, error) {
	s := &symbols{
		defs: map[uint32]instruction{}, offsets: map[uint32]int{}, names: map[target]string{},
		decorations: map[decoration]uint32{}, used: map[uint32]bool{}, sizes: map[uint32]int{},
		values: map[uint32]uint32{}, overrides: overrides,
	}
	whole := false
	for at, in := range instructions(words) {
		s.add(at, in)
		whole = in.op() == opFunctionEnd && at+len(in) == len(words)
	}
	if !whole {
		return nil, errors.New("the module is cut off or damaged")
	}
	if !s.hasMain {
		return nil, errors.New("the module has no compute entry point called main")
	}
	return s, nil
}

func (s *symbols) add(at int, in instruction) {
	switch op := in.op(); op {
	case opEntryPoint:
		s.hasMain = s.hasMain || in.at(1) == modelCompute && in.text(3) == "main"
	case opExecutionMode:
		if in.at(2) == modeLocalSize {
			s.localSize = in
		}
	case opName:
		s.names[target{in.at(1), 0}] = in.text(2)
	case opMemberName:
		s.names[target{in.at(1), in.at(2) + 1}] = in.text(3)
	case opDecorate:
		s.decorations[decoration{target{in.at(1), 0}, in.at(2)}] = in.at(3)
		if in.at(2) == decorationBuiltIn && in.at(3) == builtInWorkgroupSize {
			s.groupSize = in.at(1)
		}
	case opMemberDecorate:
		s.decorations[decoration{target{in.at(1), in.at(2) + 1}, in.at(3)}] = in.at(4)
	case opSpecConstant, opSpecConstantTrue, opSpecConstantFalse:
		s.constants = append(s.constants, in.at(2))
		s.define(in)
	case opConstant, opConstantTrue, opConstantFalse, opConstantComposite, opSpecConstantComposite, opSpecConstantOp:
		s.define(in)
	case opVariable:
		s.variables = append(s.variables, in)
	case opLoad, opAccessChain, opInBoundsAccessChain, opArrayLength, opImageTexelPointer:
		s.used[in.at(3)] = true
	case opFunctionCall:
		for _, argument := range in.from(4) {
			s.used[argument] = true
		}
	default:
		if op >= opTypeBool && op <= opTypePointer {
			s.defs[in.at(1)] = in
			s.offsets[in.at(1)] = at
			s.sizes[in.at(1)] = s.sizeOf(in)
		}
	}
}

func (s *symbols) decorated(id, member, kind uint32) (uint32, bool) {
	value, ok := s.decorations[decoration{target{id, member}, kind}]
	return value, ok
}

func (s *symbols) operand(id uint32) operand {
	o := operand{value: s.values[id]}
	o.id, o.special = s.decorated(id, 0, decorationSpecID)
	return o
}

func (s *symbols) reflect(m *Module) error {
	for axis := range m.group {
		m.group[axis].value = s.localSize.at(3 + axis)
		if s.groupSize != 0 {
			m.group[axis] = s.operand(s.defs[s.groupSize].at(3 + axis))
		}
	}
	for _, id := range s.constants {
		if o := s.operand(id); o.special {
			m.Constants = append(m.Constants, Constant{Name: s.names[target{id, 0}], ID: o.id, Value: o.value})
		}
	}
	for _, v := range s.variables {
		id, class, typ := v.at(2), v.at(3), s.defs[v.at(1)].at(3)
		switch class {
		case classPushConstant:
			s.reflectPush(m, typ)
		case classUniformConstant, classUniform, classStorageBuffer:
			if !s.used[id] {
				continue
			}
			b, err := s.binding(id, class, typ)
			if err != nil {
				return err
			}
			m.Bindings = append(m.Bindings, b)
		}
	}
	slices.SortStableFunc(m.Bindings, func(a, b Binding) int { return cmp.Compare(a.Number, b.Number) })
	for i := 1; i < len(m.Bindings); i++ {
		if a, b := m.Bindings[i-1], m.Bindings[i]; a.Number == b.Number {
			return fmt.Errorf("%q and %q both have binding %d", a.Name, b.Name, a.Number)
		}
	}
	return nil
}

func (s *symbols) binding(id, class, typ uint32) (Binding, error) {
	b := Binding{Name: cmp.Or(s.names[target{id, 0}], s.names[target{typ, 0}])}
	b.Number, _ = s.decorated(id, 0, decorationBinding)
	if set, _ := s.decorated(id, 0, decorationDescriptorSet); set != 0 {
		return b, fmt.Errorf("%q is in descriptor set %d: use set 0", b.Name, set)
	}
	_, readOnly := s.decorated(id, 0, decorationNonWritable)
	_, oldStorage := s.decorated(typ, 0, decorationBufferBlock)
	switch t := s.defs[typ]; {
	case t.op() == opTypeSampledImage && s.isPlain2D(s.defs[t.at(2)]):
		b.Kind = SampledImage
	case s.isPlain2D(t) && t.at(7) == 2:
		b.Kind, b.Writes, b.image = StorageImage, !readOnly, s.offsets[typ]
	case t.op() == opTypeStruct && (class == classStorageBuffer || oldStorage):
		b.Kind = StorageBuffer
		for i := range t.from(2) {
			_, memberReadOnly := s.decorated(typ, uint32(i+1), decorationNonWritable)
			b.Writes = b.Writes || !readOnly && !memberReadOnly
		}
	case t.op() == opTypeStruct:
		b.Kind = UniformBuffer
	default:
		return b, fmt.Errorf("%q must be one sampler2D, image2D, uniform block or buffer block", b.Name)
	}
	return b, nil
}

// isPlain2D is whether t is a float image with no depth comparison, layers or
// samples.
func (s *symbols) isPlain2D(t instruction) bool {
	return t.op() == opTypeImage && len(t) > imageFormatOperand && s.defs[t.at(2)].op() == opTypeFloat &&
		t.at(3) == dim2D && t.at(4) != 1 && t.at(5) == 0 && t.at(6) == 0
}

func (s *symbols) reflectPush(m *Module, block uint32) {
	for i, typ := range s.defs[block].from(2) {
		member := uint32(i + 1)
		offset, _ := s.decorated(block, member, decorationOffset)
		f := Field{Name: s.names[target{block, member}], Offset: int(offset), Count: 1}
		t := s.defs[typ]
		if t.op() == opTypeVector {
			f.Count, t = int(t.at(3)), s.defs[t.at(2)]
		}
		switch {
		case t.op() == opTypeFloat && t.at(2) == 32:
			f.Type = Float
		case t.op() == opTypeInt && t.at(2) == 32 && t.at(3) == 1:
			f.Type = Int
		case t.op() == opTypeInt && t.at(2) == 32:
			f.Type = Uint
		default:
			f.Count = 0
		}
		m.Push = append(m.Push, f)
	}
	m.PushSize = s.sizes[block]
}
