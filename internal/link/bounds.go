package link

import (
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// clampIndices keeps an access chain within its variable, as WebGL does. A device's robust access covers only
// buffers and images, so a stray index into a local or a shared array could still crash or damage the picture.
// made is the chain with the result's ids, and what must come before it is emitted.
func (s *scope) clampIndices(chain, made spv.Instruction) {
	m := s.part.Module
	pointer := m.Globals[s.typeOf(chain[3])]
	switch pointer.At(2) {
	case spv.ClassFunction, spv.ClassPrivate, spv.ClassPushConstant:
	case spv.ClassUniform:
		// Robust access would not keep it from the other parts' parameters.
		if m.IsBuffer(spv.ClassUniform, pointer.At(3)) {
			return
		}
	case spv.ClassWorkgroup:
		if !s.part.ClampsShared {
			return
		}
	default:
		return
	}
	typ := m.Globals[pointer.At(3)]
	for at := 4; at < len(chain); at++ {
		index, isConstant := s.part.values[chain[at]]
		var length int
		switch typ.Op() {
		case spv.OpTypeStruct:
			typ = m.Globals[typ.At(2+index.Length())]
			continue
		case spv.OpTypeArray:
			length = s.part.values[typ[3]].Length()
		case spv.OpTypeVector, spv.OpTypeMatrix:
			length = int(typ[3])
		}
		if number := m.NumberOf(s.typeOf(chain[at])); length > 0 && (!isConstant || index.Length() >= length || number.Width < 32) {
			made[at] = s.clamped(made[at], s.typeOf(chain[at]), uint64(length-1))
		}
		typ = m.Globals[typ.At(2)]
	}
}

// clamped emits an index limited to the range from 0 to last. typ is the index's, as the part numbers it.
func (s *scope) clamped(index, typ spv.ID, last uint64) spv.ID {
	const signedClamp = 45 // in GLSL.std.450
	glsl := s.intern(spv.New(spv.OpExtInstImport, append([]uint32{0}, spv.Text("GLSL.std.450")...)...), nil)
	number, made := s.part.Module.NumberOf(typ), s.global(s.part, typ)
	if number.Width < 32 {
		// An index counts as signed, and so could not reach all of an array.
		op, signedness, narrow := spv.OpUConvert, uint32(0), index
		if number.Type == spv.Int {
			op, signedness = spv.OpSConvert, 1
		}
		number.Width, made, index = 32, s.intern(spv.New(spv.OpTypeInt, 0, 32, signedness), nil), s.newID()
		s.emit(op, made, index, narrow)
	}
	constant := func(bits uint64) spv.ID {
		return s.intern(spv.New(spv.OpConstant, append([]uint32{made, 0}, number.Literal(bits)...)...), nil)
	}
	result := s.newID()
	s.emit(spv.OpExtInst, made, result, glsl, signedClamp, index, constant(0), constant(last))
	return result
}

// typeOf returns the type of a value that the function uses. Both ids are the part's own.
func (s *scope) typeOf(id spv.ID) spv.ID {
	if global := s.part.Module.Globals[id]; global != nil {
		return global.At(1)
	}
	if s.types == nil {
		s.types = map[spv.ID]spv.ID{}
		for _, in := range slices.AppendSeq(slices.Clone(s.Parameters), s.Code) {
			s.types[in.Result()] = in.At(1)
		}
	}
	return s.types[id]
}
