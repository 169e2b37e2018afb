package spirv

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
)

// Numbers from the SPIR-V specification.
const (
	magic       = 0x07230203
	version13   = 0x00010300
	headerWords = 5

	opName                  = 5
	opMemberName            = 6
	opEntryPoint            = 15
	opExecutionMode         = 16
	opCapability            = 17
	opTypeBool              = 20
	opTypeInt               = 21
	opTypeFloat             = 22
	opTypeVector            = 23
	opTypeMatrix            = 24
	opTypeImage             = 25
	opTypeSampledImage      = 27
	opTypeArray             = 28
	opTypeStruct            = 30
	opTypePointer           = 32
	opConstantTrue          = 41
	opConstantFalse         = 42
	opConstant              = 43
	opConstantComposite     = 44
	opSpecConstantTrue      = 48
	opSpecConstantFalse     = 49
	opSpecConstant          = 50
	opSpecConstantComposite = 51
	opSpecConstantOp        = 52
	opFunctionEnd           = 56
	opFunctionCall          = 57
	opVariable              = 59
	opImageTexelPointer     = 60
	opLoad                  = 61
	opAccessChain           = 65
	opInBoundsAccessChain   = 66
	opArrayLength           = 68
	opDecorate              = 71
	opMemberDecorate        = 72

	decorationSpecID        = 1
	decorationBufferBlock   = 3
	decorationRowMajor      = 4
	decorationArrayStride   = 6
	decorationMatrixStride  = 7
	decorationBuiltIn       = 11
	decorationNonWritable   = 24
	decorationBinding       = 33
	decorationDescriptorSet = 34
	decorationOffset        = 35

	classUniformConstant = 0
	classUniform         = 2
	classWorkgroup       = 4
	classPushConstant    = 9
	classStorageBuffer   = 12

	modelCompute              = 5
	modeLocalSize             = 17
	builtInWorkgroupSize      = 25
	capabilityExtendedFormats = 49
	dim2D                     = 1
	imageFormatOperand        = 8
)

// An instruction is its words, the opcode's first.
type instruction []uint32

func (in instruction) op() uint32 { return in.at(0) & 0xffff }

// at is 0 past the end, so that a damaged module reads as nonsense, which the
// caller refuses, and never as a panic.
func (in instruction) at(i int) uint32 {
	if i < len(in) {
		return in[i]
	}
	return 0
}

func (in instruction) from(i int) []uint32 { return in[min(i, len(in)):] }

func (in instruction) text(i int) string {
	var raw []byte
	for _, w := range in.from(i) {
		raw = binary.LittleEndian.AppendUint32(raw, w)
	}
	text, _, _ := bytes.Cut(raw, []byte{0})
	return string(text)
}

// instructions yields each instruction with its index in words. It stops at the
// first that does not fit.
func instructions(words []uint32) iter.Seq2[int, instruction] {
	return func(yield func(int, instruction) bool) {
		for at := headerWords; at < len(words); {
			n := int(words[at] >> 16)
			if n == 0 || at+n > len(words) || !yield(at, words[at:at+n]) {
				return
			}
			at += n
		}
	}
}

// mergeImageTypes drops an image type that patching has made equal to an
// earlier one, since a module may declare each only once. Only pointer types,
// array types and loads name a storage image's type.
func mergeImageTypes(words []uint32) []uint32 {
	merged := slices.Clone(words[:headerWords])
	var kept []instruction
	twins := map[uint32]uint32{}
	for _, in := range instructions(words) {
		switch in.op() {
		case opTypeImage:
			if i := slices.IndexFunc(kept, func(k instruction) bool { return slices.Equal(k.from(2), in.from(2)) }); i >= 0 {
				twins[in.at(1)] = kept[i].at(1)
				continue
			}
			kept = append(kept, in)
		case opTypePointer:
			if twin, ok := twins[in.at(3)]; ok && len(in) > 3 {
				in[3] = twin
			}
		case opTypeArray:
			if twin, ok := twins[in.at(2)]; ok && len(in) > 2 {
				in[2] = twin
			}
		case opLoad:
			if twin, ok := twins[in.at(1)]; ok && len(in) > 1 {
				in[1] = twin
			}
		}
		merged = append(merged, in...)
	}
	return merged
}
