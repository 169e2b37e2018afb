package spv

import (
	"errors"
	"slices"
)

// hugeSize caps every size, far above any device's limits.
const hugeSize = 1 << 30

// sizes returns the bytes in each type. They have padding only where offsets and
// strides are declared, as in a block. An array of no stated length takes none.
func (m *Module) sizes(values map[ID]Value) map[ID]int {
	sizes := map[ID]int{}
	for _, t := range m.declared {
		size := 0
		switch t.Op() {
		case OpTypeBool:
			size = 4
		case OpTypeInt, OpTypeFloat:
			size = int(t[2] / 8)
		case OpTypeVector, OpTypeMatrix:
			size = sizes[t[2]] * int(t[3])
		case OpTypeArray:
			stride, _ := m.Decoration(t[1], DecorationArrayStride)
			size = max(sizes[t[2]], min(int(stride), hugeSize)) * values[t[3]].Length()
		case OpTypeStruct:
			for i, typ := range t[2:] {
				start, length := size, sizes[typ]
				if offset, ok := m.memberDecoration(t[1], i, DecorationOffset); ok {
					start = int(offset)
				}
				if stride, ok := m.memberDecoration(t[1], i, DecorationMatrixStride); ok && m.Globals[typ].Op() == OpTypeMatrix {
					_, byRows := m.memberDecoration(t[1], i, DecorationRowMajor)
					columns, rows := m.matrixShape(typ)
					length = int(stride) * choose(byRows, rows, columns)
				}
				size = max(size, start+length)
			}
		default:
			continue
		}
		sizes[t[1]] = min(size, hugeSize)
	}
	return sizes
}

func (m *Module) matrixShape(typ ID) (columns, rows int) {
	t := m.Globals[typ]
	return int(min(t.At(3), 4)), int(m.components(t.At(2)))
}

// SharedSize returns the bytes of shared memory, without padding, when the given
// constants are set.
func (m *Module) SharedSize(set []Constant) (size int) {
	sizes := m.sizes(m.Values(set))
	for _, v := range m.declared {
		if v.Op() == OpVariable && v[3] == ClassWorkgroup {
			size += sizes[m.Pointee(v[2])]
		}
	}
	return size
}

// BufferSize is a [Binding]'s Size when the given constants are set.
func (m *Module) BufferSize(variable ID, set []Constant) int {
	return m.sizes(m.Values(set))[m.Pointee(variable)]
}

// CheckArrays refuses constants that leave an array no elements, or no room. A block's offsets and strides
// are fixed by the constants' defaults.
func (m *Module) CheckArrays(set []Constant) error {
	values := m.Values(set)
	sizes, compiled := m.sizes(values), m.sizes(m.Values(nil))
	hasGrown := func(typ ID) bool { return sizes[typ] > compiled[typ] }
	for _, t := range m.declared {
		var crowded bool
		switch t.Op() {
		case OpTypeArray, OpTypeRuntimeArray:
			_, crowded = m.Decoration(t[1], DecorationArrayStride)
			crowded = crowded && hasGrown(t[2])
		case OpTypeStruct:
			_, crowded = m.memberDecoration(t[1], 0, DecorationOffset)
			crowded = crowded && len(t) > 2 && slices.ContainsFunc(t[2:len(t)-1], hasGrown)
		}
		if crowded {
			return errors.New("its constants make an array longer than its place in a block: put that array last")
		}
		if length, known := values[t.At(3)]; t.Op() == OpTypeArray && known && length.Length()%hugeSize == 0 {
			return errors.New("its constants give an array a length that is not positive, or is far too great")
		}
	}
	return nil
}

// GroupSize returns the workgroup size when the given constants are set.
func (m *Module) GroupSize(set []Constant) (size [3]int) {
	for axis, side := range m.Group {
		size[axis] = int(side.Value)
		for _, c := range set {
			if side.Special && c.ID == side.ID {
				size[axis] = int(c.Value)
			}
		}
	}
	return size
}
