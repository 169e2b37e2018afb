package spv

// A Constant is a 32-bit specialization constant.
type Constant struct {
	Name  string
	ID    uint32
	Value uint32
}

// A Value is a constant once specialization is done: a scalar's bits, with zeroes above
// its width, or a composite's parts.
type Value struct {
	Bits  uint64
	Parts []Value
}

// Length returns the value as an array's length, up to a cap.
func (v Value) Length() int { return int(min(v.Bits, hugeSize)) }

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
			v.Bits = 1
		case OpConstantFalse, OpSpecConstantFalse, OpConstantNull:
		case OpConstant, OpSpecConstant:
			v.Bits = m.NumberOf(in[1]).truncated(uint64(in[3]) | uint64(in.At(4))<<32)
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
		if id, special := m.Decoration(in[2], DecorationSpecID); special && m.isSettable(in[1]) {
			for _, c := range set {
				if c.ID == id {
					v.Bits = uint64(c.Value)
				}
			}
		}
		values[in[2]] = v
	}
	return values
}

// isSettable reports whether a [Constant] can hold a value of the type.
func (m *Module) isSettable(typ ID) bool {
	return m.NumberOf(typ).Width == 32 || m.Globals[typ].Op() == OpTypeBool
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
	from, to := m.NumberOf(m.Globals[in.At(4)].At(1)), m.NumberOf(in[1])
	scalar := func(a, b Value) Value {
		if op == OpFConvert {
			return Value{Bits: Number{Float, to.Width}.Bits(Number{Float, from.Width}.Value(a.Bits))}
		}
		return Value{Bits: to.truncated(arithmetic[op](operands{a.Bits, b.Bits, from.signed(a.Bits), from.signed(b.Bits)}))}
	}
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
			at := in.At(6 + int(i))
			return choose(at < first, a.part(at), b.part(at-first))
		}
	case op == OpSelect && len(a.Parts) == 0:
		return choose(a.Bits != 0, b, c), true
	case op == OpSelect:
		component = func(i uint32) Value { return choose(a.part(i).Bits != 0, b.part(i), c.part(i)) }
	case arithmetic[op] == nil && op != OpFConvert:
		return v, false
	case length == 0:
		return scalar(a, b), true
	default:
		component = func(i uint32) Value { return scalar(a.part(i), b.part(i)) }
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

func truth(b bool) uint64 { return choose[uint64](b, 1, 0) }

// divisor keeps a division by 0, whose result is undefined, from being a panic.
func divisor[T int64 | uint64](b T) T { return choose(b == 0, 1, b) }

// operands are two integers, as unsigned and as signed.
type operands struct {
	a, b uint64
	x, y int64
}

var arithmetic = map[Op]func(operands) uint64{
	OpSConvert: func(o operands) uint64 { return uint64(o.x) },
	OpUConvert: func(o operands) uint64 { return o.a },

	OpSNegate: func(o operands) uint64 { return -o.a },
	OpIAdd:    func(o operands) uint64 { return o.a + o.b },
	OpISub:    func(o operands) uint64 { return o.a - o.b },
	OpIMul:    func(o operands) uint64 { return o.a * o.b },
	OpUDiv:    func(o operands) uint64 { return o.a / divisor(o.b) },
	OpSDiv:    func(o operands) uint64 { return uint64(o.x / divisor(o.y)) },
	OpUMod:    func(o operands) uint64 { return o.a % divisor(o.b) },
	OpSRem:    func(o operands) uint64 { return uint64(o.x % divisor(o.y)) },
	OpSMod: func(o operands) uint64 {
		rest := o.x % divisor(o.y)
		return uint64(choose(rest != 0 && rest < 0 != (o.y < 0), rest+o.y, rest))
	},

	OpLogicalEqual:    func(o operands) uint64 { return truth((o.a != 0) == (o.b != 0)) },
	OpLogicalNotEqual: func(o operands) uint64 { return truth((o.a != 0) != (o.b != 0)) },
	OpLogicalOr:       func(o operands) uint64 { return truth(o.a != 0 || o.b != 0) },
	OpLogicalAnd:      func(o operands) uint64 { return truth(o.a != 0 && o.b != 0) },
	OpLogicalNot:      func(o operands) uint64 { return truth(o.a == 0) },

	OpIEqual:            func(o operands) uint64 { return truth(o.a == o.b) },
	OpINotEqual:         func(o operands) uint64 { return truth(o.a != o.b) },
	OpUGreaterThan:      func(o operands) uint64 { return truth(o.a > o.b) },
	OpSGreaterThan:      func(o operands) uint64 { return truth(o.x > o.y) },
	OpUGreaterThanEqual: func(o operands) uint64 { return truth(o.a >= o.b) },
	OpSGreaterThanEqual: func(o operands) uint64 { return truth(o.x >= o.y) },
	OpULessThan:         func(o operands) uint64 { return truth(o.a < o.b) },
	OpSLessThan:         func(o operands) uint64 { return truth(o.x < o.y) },
	OpULessThanEqual:    func(o operands) uint64 { return truth(o.a <= o.b) },
	OpSLessThanEqual:    func(o operands) uint64 { return truth(o.x <= o.y) },

	OpShiftRightLogical:    func(o operands) uint64 { return o.a >> o.b },
	OpShiftRightArithmetic: func(o operands) uint64 { return uint64(o.x >> o.b) },
	OpShiftLeftLogical:     func(o operands) uint64 { return o.a << o.b },
	OpBitwiseOr:            func(o operands) uint64 { return o.a | o.b },
	OpBitwiseXor:           func(o operands) uint64 { return o.a ^ o.b },
	OpBitwiseAnd:           func(o operands) uint64 { return o.a & o.b },
	OpNot:                  func(o operands) uint64 { return ^o.a },
}
