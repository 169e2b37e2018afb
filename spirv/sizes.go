package spirv

// define notes a constant and its value. Constants are declared after their
// decorations and before their uses.
func (s *symbols) define(in instruction) {
	id, value := in.at(2), in.at(3)
	switch in.op() {
	case opConstantTrue, opSpecConstantTrue:
		value = 1
	case opSpecConstantOp:
		value = s.evaluate(in)
	}
	if specID, ok := s.decorated(id, 0, decorationSpecID); ok {
		for _, c := range s.overrides {
			if c.ID == specID {
				value = c.Value
			}
		}
	}
	s.defs[id], s.values[id] = in, value
}

// evaluate works out an expression of specialization constants, such as an
// array's length. What it does not know, such as vector arithmetic, gives 0.
func (s *symbols) evaluate(in instruction) uint32 {
	const opCompositeExtract, opSelect = 81, 169
	a, b := s.values[in.at(4)], s.values[in.at(5)]
	switch op := in.at(3); {
	case op == opCompositeExtract:
		return s.values[s.defs[in.at(4)].at(3+int(in.at(5)))]
	case op == opSelect && a != 0:
		return b
	case op == opSelect:
		return s.values[in.at(6)]
	case operations[op] != nil:
		return operations[op](a, b)
	}
	return 0
}

// operations are by opcode. Division by 0 is undefined, so any result will do.
var operations = map[uint32]func(a, b uint32) uint32{
	126: func(a, _ uint32) uint32 { return -a },
	128: func(a, b uint32) uint32 { return a + b },
	130: func(a, b uint32) uint32 { return a - b },
	132: func(a, b uint32) uint32 { return a * b },
	134: func(a, b uint32) uint32 { return a / max(b, 1) },
	135: func(a, b uint32) uint32 { return uint32(int32(a) / int32(max(b, 1))) },
	137: func(a, b uint32) uint32 { return a % max(b, 1) },
	139: func(a, b uint32) uint32 { return uint32(int32(a) % int32(max(b, 1))) },
	166: func(a, b uint32) uint32 { return truth(a != 0 || b != 0) },
	167: func(a, b uint32) uint32 { return truth(a != 0 && b != 0) },
	168: func(a, _ uint32) uint32 { return truth(a == 0) },
	170: func(a, b uint32) uint32 { return truth(a == b) },
	171: func(a, b uint32) uint32 { return truth(a != b) },
	172: func(a, b uint32) uint32 { return truth(a > b) },
	173: func(a, b uint32) uint32 { return truth(int32(a) > int32(b)) },
	174: func(a, b uint32) uint32 { return truth(a >= b) },
	175: func(a, b uint32) uint32 { return truth(int32(a) >= int32(b)) },
	176: func(a, b uint32) uint32 { return truth(a < b) },
	177: func(a, b uint32) uint32 { return truth(int32(a) < int32(b)) },
	178: func(a, b uint32) uint32 { return truth(a <= b) },
	179: func(a, b uint32) uint32 { return truth(int32(a) <= int32(b)) },
	194: func(a, b uint32) uint32 { return a >> b },
	195: func(a, b uint32) uint32 { return uint32(int32(a) >> b) },
	196: func(a, b uint32) uint32 { return a << b },
	197: func(a, b uint32) uint32 { return a | b },
	198: func(a, b uint32) uint32 { return a ^ b },
	199: func(a, b uint32) uint32 { return a & b },
	200: func(a, _ uint32) uint32 { return ^a },
}

func truth(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// sizeOf is a type's size in bytes, capped far above any device's shared memory.
// It has padding only where offsets and strides are declared, as in a block.
// Types are declared before their uses.
func (s *symbols) sizeOf(t instruction) int {
	const most = 1 << 30
	size := 0
	switch t.op() {
	case opTypeBool:
		size = 4
	case opTypeInt, opTypeFloat:
		size = int(t.at(2) / 8)
	case opTypeVector, opTypeMatrix:
		size = s.sizes[t.at(2)] * int(t.at(3))
	case opTypeArray:
		stride, _ := s.decorated(t.at(1), 0, decorationArrayStride)
		size = max(s.sizes[t.at(2)], min(int(stride), most)) * int(s.values[t.at(3)])
	case opTypeStruct:
		for i, typ := range t.from(2) {
			start := size
			if offset, ok := s.decorated(t.at(1), uint32(i+1), decorationOffset); ok {
				start = int(offset)
			}
			size = max(size, start+s.memberSize(t.at(1), uint32(i+1), typ))
		}
	}
	return min(size, most)
}

// memberSize allows for a matrix's stride, which its struct declares.
func (s *symbols) memberSize(block, member, typ uint32) int {
	t := s.defs[typ]
	stride, ok := s.decorated(block, member, decorationMatrixStride)
	if !ok || t.op() != opTypeMatrix {
		return s.sizes[typ]
	}
	if _, byRows := s.decorated(block, member, decorationRowMajor); byRows {
		t = s.defs[t.at(2)]
	}
	return int(stride) * int(min(t.at(3), 4))
}
