// Package spv reads a SPIR-V compute shader: its declarations and functions, its
// interface, and what its code does with that. It changes nothing; package link does.
package spv

//go:generate go run ./gen /usr/include/spirv/unified1/spirv.core.grammar.json

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// An ID names a type, a constant, a variable, a function or a value. No ID is 0.
type ID = uint32

// An Op is an opcode.
type Op uint16

// The parts of a module's header.
const (
	Magic       = 0x07230203
	Version13   = 0x00010300
	HeaderWords = 5
)

// Enumerants, as the specification numbers them.
const (
	DecorationSpecID        = 1
	DecorationBlock         = 2
	DecorationBufferBlock   = 3
	DecorationRowMajor      = 4
	DecorationArrayStride   = 6
	DecorationMatrixStride  = 7
	DecorationBuiltIn       = 11
	DecorationNonWritable   = 24
	DecorationBinding       = 33
	DecorationDescriptorSet = 34
	DecorationOffset        = 35

	ClassUniformConstant = 0
	ClassInput           = 1
	ClassUniform         = 2
	ClassWorkgroup       = 4
	ClassPrivate         = 6
	ClassFunction        = 7
	ClassPushConstant    = 9
	ClassStorageBuffer   = 12

	ModelCompute         = 5
	ModeLocalSize        = 17
	BuiltInNumWorkgroups = 24
	BuiltInWorkgroupSize = 25
	LoopUnroll           = 1
)

// An Instruction is its words, of which the first holds the opcode.
type Instruction []uint32

// New makes an instruction.
func New(op Op, operands ...uint32) Instruction {
	return append(Instruction{uint32(len(operands)+1)<<16 | uint32(op)}, operands...)
}

// Op returns the opcode, which is [OpNop] for no instruction.
func (in Instruction) Op() Op { return Op(in.At(0)) }

// At is 0 past the end, so that a damaged module reads as nonsense, which the
// caller refuses, and never as a panic.
func (in Instruction) At(i int) uint32 {
	if i < len(in) {
		return in[i]
	}
	return 0
}

// From returns the words from i on, if any.
func (in Instruction) From(i int) []uint32 { return in[min(i, len(in)):] }

// Text reads the string that starts at word i.
func (in Instruction) Text(i int) string {
	text, _, _ := bytes.Cut(Bytes(in.From(i)), []byte{0})
	return string(text)
}

// Text returns a string as an operand.
func Text(s string) []uint32 { return Words(append([]byte(s), 0, 0, 0, 0)) }

// Words reads as many whole words as code holds.
func Words(code []byte) []uint32 {
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	return words
}

// Bytes returns words as a file holds them.
func Bytes(words []uint32) []byte {
	code := make([]byte, 0, 4*len(words))
	for _, w := range words {
		code = binary.LittleEndian.AppendUint32(code, w)
	}
	return code
}

// Instructions yields each of a module's instructions. It stops at the first that
// does not fit.
func Instructions(words []uint32) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for at := HeaderWords; at < len(words); {
			n := int(words[at] >> 16)
			if n == 0 || at+n > len(words) || !yield(words[at:at+n:at+n]) {
				return
			}
			at += n
		}
	}
}

// A shape spells an opcode's operands, a letter each: T the result's type, R the
// result, I an id, L a literal word and S a string.
type shape struct {
	fixed    string
	required int    // of the fixed
	repeated string // any number of times after them
}

func (in Instruction) resultAt() int {
	switch fixed := shapes[in.Op()].fixed; {
	case len(fixed) > 0 && fixed[0] == 'R':
		return 1
	case len(fixed) > 1 && fixed[1] == 'R':
		return 2
	}
	return 0
}

// Result returns the id that the instruction defines, or 0.
func (in Instruction) Result() ID {
	if at := in.resultAt(); at > 0 {
		return in.At(at)
	}
	return 0
}

// IDs yields the index of each word that is an id, the result's too.
func (in Instruction) IDs(yield func(int) bool) {
	s := shapes[in.Op()]
	if in.Op() == OpSpecConstantOp {
		// The operands are those of the opcode that it holds.
		inner := shapes[Op(in.At(3))]
		s = shape{fixed: "TRL" + inner.fixed[min(2, len(inner.fixed)):], repeated: inner.repeated}
	}
	for n, at := 0, 1; at < len(in); n, at = n+1, at+1 {
		kind := byte('L')
		if n < len(s.fixed) {
			kind = s.fixed[n]
		} else if s.repeated != "" {
			kind = s.repeated[(n-len(s.fixed))%len(s.repeated)]
		}
		switch kind {
		case 'S':
			for in.At(at)>>24 != 0 {
				at++
			}
		case 'T', 'R', 'I':
			if !yield(at) {
				return
			}
		}
	}
}

// Uses yields each id that the instruction refers to.
func (in Instruction) Uses(yield func(ID) bool) {
	result := in.resultAt()
	for at := range in.IDs {
		if at != result && !yield(in[at]) {
			return
		}
	}
}
