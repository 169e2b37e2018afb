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
		var length uint32
		switch typ.Op() {
		case spv.OpTypeStruct:
			typ = m.Globals[typ.At(2+int(index.Word))]
			continue
		case spv.OpTypeArray:
			length = s.part.values[typ[3]].Word
		case spv.OpTypeVector, spv.OpTypeMatrix:
			length = typ[3]
		}
		if length > 0 && (!isConstant || index.Word >= length) {
			made[at] = s.clamped(made[at], s.typeOf(chain[at]), length-1)
		}
		typ = m.Globals[typ.At(2)]
	}
}

// clamped emits an index limited to the range from 0 to last. typ is the index's, as the part numbers it.
func (s *scope) clamped(index, typ spv.ID, last uint32) spv.ID {
	const signedClamp = 45 // in GLSL.std.450
	glsl := s.intern(spv.New(spv.OpExtInstImport, append([]uint32{0}, spv.Text("GLSL.std.450")...)...), nil)
	low, high := s.constant(s.part, typ, spv.Value{}), s.constant(s.part, typ, spv.Value{Word: last})
	result := s.newID()
	s.emit(spv.OpExtInst, s.global(s.part, typ), result, glsl, signedClamp, index, low, high)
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
