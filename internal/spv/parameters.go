package spv

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxParameterBytes leaves room in the 16 KiB that every device can bind for what a
// module is linked with.
const MaxParameterBytes = 12 << 10

// Parameters are a module's push constants. Linking moves them to a uniform block, so
// that any number of modules can each have their own, and there they lie by the
// std140 rules. Offsets and lengths in that layout count words.
type Parameters struct {
	Variable     ID // 0 if there are none
	Fields       []Field
	UniformWords int // with the constants' defaults

	// Offsets, by struct and member, and Strides, by array type, are the std140 ones in bytes.
	Offsets map[[2]uint32]uint32
	Strides map[ID]uint32

	// Err says why they cannot be moved.
	Err error
}

// A Field is a member of the block.
type Field struct {
	Name          string
	Type          Scalar
	Columns, Rows int // 1 and its length for a scalar or a vector; 0 for an array or a struct

	// Count is its scalars, in the order of a GLSL constructor.
	Count int
	// Length is the constant that sizes an array at the end of the block, which may
	// so have more than Count.
	Length ID

	words  []Word // of one element, if it is an array
	stride int
}

// A Word is one scalar of a field.
type Word struct {
	Offset int // in the uniform block
	Type   Scalar
}

// Word returns scalar i of the field.
func (f *Field) Word(i int) Word {
	w, element := f.words[i%len(f.words)], i/len(f.words)
	return Word{w.Offset + element*f.stride, w.Type}
}

// Scalar is a 32-bit type.
type Scalar uint8

// The scalars.
const (
	Float Scalar = iota
	Int
	Uint
)

// Bits returns v as a shader reads it. An integer is rounded to the nearest that its type has.
func (s Scalar) Bits(v float64) uint32 {
	switch {
	case s == Float:
		return math.Float32bits(float32(v))
	case math.IsNaN(v):
		return 0
	case s == Int:
		return uint32(int32(min(max(math.Round(v), math.MinInt32), math.MaxInt32)))
	}
	return uint32(min(max(math.Round(v), 0), math.MaxUint32))
}

// Set writes a field's first scalars into block, which it lengthens as needed.
func (p *Parameters) Set(block []uint32, name string, values []float64) ([]uint32, error) {
	at := 0
	for at < len(p.Fields) && p.Fields[at].Name != name {
		at++
	}
	if at == len(p.Fields) {
		return block, fmt.Errorf("the shader has no parameter %q", name)
	}
	f := &p.Fields[at]
	if len(values) > f.Count && (f.Length == 0 || 4*f.Word(len(values)-1).Offset >= MaxParameterBytes) {
		return block, fmt.Errorf("the parameter %q has no room for %d numbers", name, len(values))
	}
	for i, v := range values {
		w := f.Word(i)
		for len(block) <= w.Offset {
			block = append(block, 0)
		}
		block[w.Offset] = w.Type.Bits(v)
	}
	return block, nil
}

// ParameterWords returns the length of the parameters when the given constants are
// set, as a multiple of four words.
func (m *Module) ParameterWords(set []Constant) int {
	p := &m.Parameters
	if n := len(p.Fields) - 1; n >= 0 && p.Fields[n].Length != 0 {
		last := &p.Fields[n]
		return last.words[0].Offset + last.stride*int(m.Values(set)[last.Length].Word)
	}
	return roundUp(p.UniformWords, 4)
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// A layout is a type's scalars, counted from its own start.
type layout struct {
	words       []Word
	size, align int
}

func (l *layout) add(part layout, offset int) {
	for _, w := range part.words {
		l.words = append(l.words, Word{offset + w.Offset, w.Type})
	}
	l.size = offset + part.size
}

type layouter struct {
	*Module
	*Parameters
	values map[ID]Value
	budget int // of types to visit, which a module may nest to any number
}

var errTooManyParameters = fmt.Errorf("the push constants are past the limit of %d KiB", MaxParameterBytes>>10)

func (m *Module) layOut(variable ID, values map[ID]Value) Parameters {
	block := m.Pointee(variable)
	p := Parameters{Variable: variable, Offsets: map[[2]uint32]uint32{}, Strides: map[ID]uint32{}}
	if m.Globals[block].Op() != OpTypeStruct {
		p.Err = Damagedf("the push constants are not a block")
		return p
	}
	l := layouter{Module: m, Parameters: &p, values: values, budget: MaxParameterBytes}
	members := m.Globals[block][2:]
	p.UniformWords = l.members(block, func(i int, part layout, offset int) {
		typ := m.Globals[members[i]]
		f := Field{Name: m.memberNames[[2]uint32{block, uint32(i)}], Count: len(part.words)}
		var placed layout
		placed.add(part, offset)
		f.words = placed.words
		switch {
		case f.Count == 0:
		case typ.Op() == OpTypeArray:
			f.words = f.words[:f.Count/int(values[typ[3]].Word)]
			f.stride = int(p.Strides[typ[1]] / 4)
			if i == len(members)-1 && m.Globals[typ[3]].Op() != OpConstant {
				f.Length = typ[3]
			}
		case typ.Op() == OpTypeMatrix:
			f.Columns, f.Rows = m.matrixShape(typ[1])
		case typ.Op() != OpTypeStruct:
			f.Columns, f.Rows = 1, f.Count
		}
		if f.Count > 0 {
			f.Type = f.words[0].Type
		}
		p.Fields = append(p.Fields, f)
	}).size
	l.checkSharing()
	return p
}

func (l *layouter) fail(err error) layout {
	if l.Err == nil {
		l.Err = err
	}
	return layout{align: 1}
}

func (l *layouter) members(typ ID, each func(i int, part layout, offset int)) layout {
	all := layout{align: 4}
	for i, member := range l.Globals[typ][2:] {
		_, byRows := l.memberDecoration(typ, i, DecorationRowMajor)
		part := l.layOut(member, byRows)
		offset := roundUp(all.size, part.align)
		if 4*(offset+part.size) > MaxParameterBytes {
			part = l.fail(errTooManyParameters)
		}
		l.Offsets[[2]uint32{typ, uint32(i)}] = uint32(4 * offset)
		all.add(part, offset)
		each(i, part, offset)
	}
	all.size = roundUp(all.size, 4)
	return all
}

func (l *layouter) layOut(typ ID, byRows bool) (all layout) {
	l.budget--
	if l.budget < 0 {
		return l.fail(errTooManyParameters)
	}
	switch t := l.Globals[typ]; t.Op() {
	case OpTypeStruct:
		return l.members(typ, func(int, layout, int) {})
	case OpTypeArray:
		element, length := l.layOut(t[2], byRows), int(l.values[t[3]].Word)
		stride := roundUp(max(element.size, 1), 4)
		if 4*stride*length > MaxParameterBytes {
			return l.fail(errTooManyParameters)
		}
		for i := range length {
			all.add(element, i*stride)
		}
		l.Strides[typ], all.size, all.align = uint32(4*stride), stride*length, 4
	case OpTypeMatrix:
		scalar := l.layOut(l.Globals[t[2]].At(2), false)
		columns, rows := l.matrixShape(typ)
		for i := range columns * rows {
			line, along := choose(byRows, i%rows, i/rows), choose(byRows, i/rows, i%rows)
			all.add(scalar, 4*line+along)
		}
		all.size, all.align = 4*choose(byRows, rows, columns), 4
	case OpTypeVector:
		scalar := l.layOut(t[2], false)
		for i := range int(l.components(typ)) {
			all.add(scalar, i)
		}
		all.align = choose(all.size > 2, 4, 2)
	default:
		scalar, ok := l.scalar(typ)
		if !ok {
			return l.fail(errors.New("the push constants must be made of 32-bit floats and integers"))
		}
		return layout{[]Word{{Type: scalar}}, 1, 1}
	}
	return all
}

// checkSharing refuses a type that a buffer has too, and which so cannot be laid out anew.
func (l *layouter) checkSharing() {
	changed := map[ID]bool{}
	for _, t := range l.declared {
		id := t.Result()
		if stride, ok := l.Strides[id]; ok {
			declared, _ := l.Decoration(id, DecorationArrayStride)
			changed[id] = declared != stride
		}
		for i := range t.From(2) {
			if offset, ok := l.Offsets[[2]uint32{id, uint32(i)}]; ok {
				declared, _ := l.memberDecoration(id, i, DecorationOffset)
				stride, isMatrix := l.memberDecoration(id, i, DecorationMatrixStride)
				changed[id] = changed[id] || declared != offset || isMatrix && stride != 16
			}
		}
		changed[id] = changed[id] || slices.ContainsFunc(slices.Collect(t.Uses), func(part ID) bool { return changed[part] })
		if t.Op() == OpVariable && changed[id] && (t[3] == ClassStorageBuffer || t[3] == ClassUniform) {
			l.fail(errors.New("a buffer and the push constants have an array or a struct of one type: give either another length or name"))
		}
	}
}
