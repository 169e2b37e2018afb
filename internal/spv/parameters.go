package spv

import (
	"errors"
	"fmt"
	"slices"
)

// MaxParameterBytes leaves room in the 16 KiB that every device can bind for what a
// module is linked with.
const MaxParameterBytes = 12 << 10

// Parameters are a module's push constants and uniform blocks. Linking moves them to one uniform block, so
// that any number of modules can each have their own, and there they lie by the std140 rules. Offsets and
// lengths in that layout count bytes.
type Parameters struct {
	Blocks       []ParameterBlock // the push constants last
	Fields       []Field
	UniformWords int // with the constants' defaults

	// Offsets, by struct and member, and Strides, by array type, are the std140 ones in bytes.
	Offsets map[[2]uint32]uint32
	Strides map[ID]uint32

	// Err says why they cannot be moved.
	Err error
}

// A ParameterBlock is a block as the module declares it, and its place among the parameters.
type ParameterBlock struct {
	Variable ID
	Offset   int
}

// Block returns the index of the block that a variable holds, or -1.
func (p *Parameters) Block(variable ID) int {
	return slices.IndexFunc(p.Blocks, func(b ParameterBlock) bool { return b.Variable == variable })
}

// A Field is a member of a block.
type Field struct {
	Name          string
	Number            // of its first scalar
	Columns, Rows int // 1 and its length for a scalar or a vector; 0 for an array or a struct

	// Count is its scalars, in the order of a GLSL constructor.
	Count int
	// Length is the constant that sizes an array at the end of the last block, which may
	// so have more than Count.
	Length ID

	places []place // of one element, if it is an array
	stride int
}

// A place is where one scalar of a field lies.
type place struct {
	offset int
	Number
}

func (f *Field) place(i int) place {
	at, element := f.places[i%len(f.places)], i/len(f.places)
	at.offset += element * f.stride
	return at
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
	if len(values) > f.Count && (f.Length == 0 || f.place(len(values)-1).offset >= MaxParameterBytes) {
		return block, fmt.Errorf("the parameter %q has no room for %d numbers", name, len(values))
	}
	for i, v := range values {
		to := f.place(i)
		for 4*len(block) < to.offset+to.Width/8 {
			block = append(block, 0)
		}
		word, shift, bits := to.offset/4, to.offset%4*8, to.Bits(v)
		block[word] = block[word]&^uint32(to.truncated(1<<64-1)<<shift) | uint32(bits<<shift)
		if to.Width == 64 {
			block[word+1] = uint32(bits >> 32)
		}
	}
	return block, nil
}

// ParameterWords returns the length of the parameters when the given constants are
// set, as a multiple of four words.
func (m *Module) ParameterWords(set []Constant) int {
	p := &m.Parameters
	if n := len(p.Fields) - 1; n >= 0 && p.Fields[n].Length != 0 {
		last := &p.Fields[n]
		return (last.places[0].offset + last.stride*m.Values(set)[last.Length].Length()) / 4
	}
	return roundUp(p.UniformWords, 4)
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// A layout is a type's scalars, counted from its own start.
type layout struct {
	places      []place
	size, align int
}

func (l *layout) add(part layout, offset int) {
	for _, at := range part.places {
		l.places = append(l.places, place{offset + at.offset, at.Number})
	}
	l.size = offset + part.size
}

type layouter struct {
	*Module
	*Parameters
	values map[ID]Value
	budget int // of types to visit, which a module may nest to any number
}

var errTooManyParameters = fmt.Errorf("the push constants and uniform blocks are past the limit of %d KiB", MaxParameterBytes>>10)

func (m *Module) layOut(variables []ID, values map[ID]Value) Parameters {
	p := Parameters{Offsets: map[[2]uint32]uint32{}, Strides: map[ID]uint32{}}
	l := layouter{Module: m, Parameters: &p, values: values, budget: MaxParameterBytes}
	for _, variable := range variables {
		block, start := m.Pointee(variable), 4*p.UniformWords
		if m.Globals[block].Op() != OpTypeStruct {
			l.fail(Damagedf("the push constants are not a block"))
			break
		}
		if n := len(p.Fields); n > 0 && p.Fields[n-1].Length != 0 {
			l.fail(errors.New("a specialization constant sizes an array in a uniform block: move that to the push constants"))
		}
		p.Blocks = append(p.Blocks, ParameterBlock{variable, start})
		p.UniformWords += l.members(block, func(i int, part layout, offset int) {
			p.Fields = append(p.Fields, l.field(block, i, part, start+offset))
		}).size / 4
		if 4*p.UniformWords > MaxParameterBytes {
			l.fail(errTooManyParameters)
			break
		}
	}
	if len(p.Blocks) > 0 {
		l.checkSharing()
	}
	return p
}

// field describes member i of a block.
func (l *layouter) field(block ID, i int, part layout, offset int) Field {
	members := l.Globals[block][2:]
	typ := l.Globals[members[i]]
	var placed layout
	placed.add(part, offset)
	f := Field{Name: l.memberNames[[2]uint32{block, uint32(i)}], Count: len(part.places), places: placed.places}
	switch {
	case f.Count == 0:
		return f
	case typ.Op() == OpTypeArray:
		f.places = f.places[:f.Count/l.values[typ[3]].Length()]
		f.stride = int(l.Strides[typ[1]])
		if i == len(members)-1 && l.Globals[typ[3]].Op() != OpConstant {
			f.Length = typ[3]
		}
	case typ.Op() == OpTypeMatrix:
		f.Columns, f.Rows = l.matrixShape(typ[1])
	case typ.Op() != OpTypeStruct:
		f.Columns, f.Rows = 1, f.Count
	}
	f.Number = f.places[0].Number
	return f
}

func (l *layouter) fail(err error) layout {
	if l.Err == nil {
		l.Err = err
	}
	return layout{align: 1}
}

// rowBytes is what a struct, an array's element and a matrix's column are each aligned to.
const rowBytes = 16

func (l *layouter) members(typ ID, each func(i int, part layout, offset int)) layout {
	all := layout{align: rowBytes}
	for i, member := range l.Globals[typ][2:] {
		_, byRows := l.memberDecoration(typ, i, DecorationRowMajor)
		part := l.layOut(member, byRows)
		offset := roundUp(all.size, part.align)
		if offset+part.size > MaxParameterBytes {
			part = l.fail(errTooManyParameters)
		}
		l.Offsets[[2]uint32{typ, uint32(i)}] = uint32(offset)
		all.add(part, offset)
		each(i, part, offset)
	}
	all.size = roundUp(all.size, rowBytes)
	return all
}

var errWideVector = errors.New("a parameter of 64-bit numbers can have at most two in a row or a column")

func (l *layouter) layOut(typ ID, byRows bool) (all layout) {
	l.budget--
	if l.budget < 0 {
		return l.fail(errTooManyParameters)
	}
	t, number := l.Globals[typ], l.NumberOf(typ)
	bytes := number.Width / 8
	switch {
	case t.Op() == OpTypeStruct:
		return l.members(typ, func(int, layout, int) {})
	case t.Op() == OpTypeArray:
		element, length := l.layOut(t[2], byRows), l.values[t[3]].Length()
		stride := roundUp(max(element.size, 1), rowBytes)
		if stride*length > MaxParameterBytes {
			return l.fail(errTooManyParameters)
		}
		for i := range length {
			all.add(element, i*stride)
		}
		l.Strides[typ], all.size, all.align = uint32(stride), stride*length, rowBytes
	case t.Op() == OpTypeMatrix:
		scalar := l.layOut(l.Globals[t[2]].At(2), false)
		columns, rows := l.matrixShape(typ)
		if scalar.size*choose(byRows, columns, rows) > rowBytes {
			return l.fail(errWideVector)
		}
		for i := range columns * rows {
			line, along := choose(byRows, i%rows, i/rows), choose(byRows, i/rows, i%rows)
			all.add(scalar, rowBytes*line+scalar.size*along)
		}
		all.size, all.align = rowBytes*choose(byRows, rows, columns), rowBytes
	case bytes == 0:
		return l.fail(errors.New("the parameters must be made of floats and integers"))
	default:
		count := max(int(l.components(typ)), 1)
		for i := range count {
			all.places = append(all.places, place{i * bytes, number})
		}
		all.size, all.align = count*bytes, choose(count == 3, 4, count)*bytes
		if all.align > rowBytes {
			return l.fail(errWideVector)
		}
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
		if t.Op() == OpVariable && changed[id] && l.IsBuffer(t[3], l.Pointee(id)) {
			l.fail(errors.New("a buffer and the parameters have an array or a struct of one type: give either another length or name"))
		}
	}
}
