package spv

// A Constant is a 32-bit specialization constant.
type Constant struct {
	Name  string
	ID    uint32
	Value uint32
}

// A Value is a constant once specialization is done: a scalar's first word, or a
// composite's parts.
type Value struct {
	Word  uint32
	Parts []Value
}

// part is zero past the end, as all of a null composite is.
func (v Value) part(i uint32) Value {
	if int(i) < len(v.Parts) {
		return v.Parts[i]
	}
	return Value{}
}

// Values works out the module's constants, with the given ones set. An expression
// that it cannot fold has no entry.
func (m *Module) Values(set []Constant) map[ID]Value {
	values := map[ID]Value{}
	for _, in := range m.declared {
		var v Value
		switch in.Op() {
		case OpConstantTrue, OpSpecConstantTrue:
			v.Word = 1
		case OpConstantFalse, OpSpecConstantFalse, OpConstantNull:
		case OpConstant, OpSpecConstant:
			v.Word = in[3]
		case OpConstantComposite, OpSpecConstantComposite:
			for _, id := range in[3:] {
				v.Parts = append(v.Parts, values[id])
			}
		case OpSpecConstantOp:
			var ok bool
			if v, ok = m.fold(in, values); !ok {
				continue
			}
		default:
			continue
		}
		if id, special := m.Decoration(in[2], DecorationSpecID); special {
			for _, c := range set {
				if c.ID == id {
					v.Word = c.Value
				}
			}
		}
		values[in[2]] = v
	}
	return values
}

// components is the length of a vector type, and else 0.
func (m *Module) components(typ ID) uint32 {
	if t := m.Globals[typ]; t.Op() == OpTypeVector {
		return min(t[3], 4)
	}
	return 0
}

// fold works out an expression whose result is a scalar or a vector.
func (m *Module) fold(in Instruction, values map[ID]Value) (v Value, ok bool) {
	op, length := Op(in[3]), m.components(in[1])
	a, b, c := values[in.At(4)], values[in.At(5)], values[in.At(6)]
	var component func(i uint32) Value
	switch {
	case op == OpCompositeExtract:
		for _, i := range in.From(5) {
			a = a.part(i)
		}
		return a, true
	case op == OpCompositeInsert && length > 0:
		component = func(i uint32) Value { return choose(i == in.At(6), a, b.part(i)) }
	case op == OpVectorShuffle:
		first := m.components(m.Globals[in.At(4)].At(1))
		component = func(i uint32) Value {
			from := in.At(6 + int(i))
			return choose(from < first, a.part(from), b.part(from-first))
		}
	case op == OpSelect && len(a.Parts) == 0:
		return choose(a.Word != 0, b, c), true
	case op == OpSelect:
		component = func(i uint32) Value { return choose(a.part(i).Word != 0, b.part(i), c.part(i)) }
	case arithmetic[op] == nil:
		return v, false
	case length == 0:
		return Value{Word: arithmetic[op](a.Word, b.Word)}, true
	default:
		component = func(i uint32) Value { return Value{Word: arithmetic[op](a.part(i).Word, b.part(i).Word)} }
	}
	for i := range length {
		v.Parts = append(v.Parts, component(i))
	}
	return v, true
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func truth(b bool) uint32 { return choose[uint32](b, 1, 0) }

// divisor keeps a division by 0, whose result is undefined, from being a panic.
func divisor(b uint32) uint32 { return max(b, 1) }

var arithmetic = map[Op]func(a, b uint32) uint32{
	OpSNegate: func(a, _ uint32) uint32 { return -a },
	OpIAdd:    func(a, b uint32) uint32 { return a + b },
	OpISub:    func(a, b uint32) uint32 { return a - b },
	OpIMul:    func(a, b uint32) uint32 { return a * b },
	OpUDiv:    func(a, b uint32) uint32 { return a / divisor(b) },
	OpSDiv:    func(a, b uint32) uint32 { return uint32(int32(a) / int32(divisor(b))) },
	OpUMod:    func(a, b uint32) uint32 { return a % divisor(b) },
	OpSRem:    func(a, b uint32) uint32 { return uint32(int32(a) % int32(divisor(b))) },
	OpSMod: func(a, b uint32) uint32 {
		by := int64(int32(divisor(b)))
		return uint32((int64(int32(a))%by + by) % by)
	},

	OpLogicalEqual:    func(a, b uint32) uint32 { return truth((a != 0) == (b != 0)) },
	OpLogicalNotEqual: func(a, b uint32) uint32 { return truth((a != 0) != (b != 0)) },
	OpLogicalOr:       func(a, b uint32) uint32 { return truth(a != 0 || b != 0) },
	OpLogicalAnd:      func(a, b uint32) uint32 { return truth(a != 0 && b != 0) },
	OpLogicalNot:      func(a, _ uint32) uint32 { return truth(a == 0) },

	OpIEqual:            func(a, b uint32) uint32 { return truth(a == b) },
	OpINotEqual:         func(a, b uint32) uint32 { return truth(a != b) },
	OpUGreaterThan:      func(a, b uint32) uint32 { return truth(a > b) },
	OpSGreaterThan:      func(a, b uint32) uint32 { return truth(int32(a) > int32(b)) },
	OpUGreaterThanEqual: func(a, b uint32) uint32 { return truth(a >= b) },
	OpSGreaterThanEqual: func(a, b uint32) uint32 { return truth(int32(a) >= int32(b)) },
	OpULessThan:         func(a, b uint32) uint32 { return truth(a < b) },
	OpSLessThan:         func(a, b uint32) uint32 { return truth(int32(a) < int32(b)) },
	OpULessThanEqual:    func(a, b uint32) uint32 { return truth(a <= b) },
	OpSLessThanEqual:    func(a, b uint32) uint32 { return truth(int32(a) <= int32(b)) },

	OpShiftRightLogical:    func(a, b uint32) uint32 { return a >> b },
	OpShiftRightArithmetic: func(a, b uint32) uint32 { return uint32(int32(a) >> b) },
	OpShiftLeftLogical:     func(a, b uint32) uint32 { return a << b },
	OpBitwiseOr:            func(a, b uint32) uint32 { return a | b },
	OpBitwiseXor:           func(a, b uint32) uint32 { return a ^ b },
	OpBitwiseAnd:           func(a, b uint32) uint32 { return a & b },
	OpNot:                  func(a, _ uint32) uint32 { return ^a },
}
