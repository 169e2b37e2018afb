package link

import (
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// capabilities returns the parts' capabilities and extensions, each once. A device that lacks one refuses a module
// which merely declares it, so those for types and operations that were pruned are left out.
func (l *linker) capabilities() (words []uint32) {
	var declared []spv.Instruction
	if l.extendedFormats {
		declared = append(declared, spv.New(spv.OpCapability, spv.CapabilityExtendedFormats))
	}
	if l.unknownFormat {
		declared = append(declared, spv.New(spv.OpCapability, spv.CapabilityWriteWithoutFormat))
	}
	for _, p := range l.parts {
		declared = append(declared, p.Module.Header...)
	}
	seen := map[string]bool{}
	for _, op := range []spv.Op{spv.OpCapability, spv.OpExtension} {
		for _, in := range declared {
			if in.Op() != op || !l.needs(in) {
				continue
			}
			if moved, ok := inUniformBlock[in[1]]; ok && op == spv.OpCapability {
				in = spv.New(op, moved)
			}
			if key := fmt.Sprint(in); !seen[key] {
				seen[key], words = true, append(words, in...)
			}
		}
	}
	return words
}

// inUniformBlock has what takes the place of a capability for push constants.
var inUniformBlock = map[uint32]uint32{
	spv.CapabilityPushConstant8: spv.CapabilityUniform8, spv.CapabilityPushConstant16: spv.CapabilityUniform16,
}

func (l *linker) needs(in spv.Instruction) bool {
	floats := func(width int) bool { return l.numbers[spv.Number{Type: spv.Float, Width: width}] }
	integers := func(width int) bool {
		return slices.ContainsFunc([]spv.Scalar{spv.Int, spv.Uint}, func(s spv.Scalar) bool {
			return l.numbers[spv.Number{Type: s, Width: width}]
		})
	}
	if in.Op() == spv.OpExtension {
		return in.Text(1) != "SPV_KHR_8bit_storage" || integers(8)
	}
	switch in[1] {
	case spv.CapabilityQuad:
		return l.quadOperations
	case spv.CapabilityFloat16:
		return floats(16)
	case spv.CapabilityFloat64:
		return floats(64)
	case spv.CapabilityInt16:
		return integers(16)
	case spv.CapabilityInt64:
		return integers(64)
	case spv.CapabilityInt8, spv.CapabilityStorage8, spv.CapabilityUniform8, spv.CapabilityPushConstant8:
		return integers(8)
	case spv.CapabilityStorage16, spv.CapabilityUniform16, spv.CapabilityPushConstant16:
		return floats(16) || integers(16)
	}
	return true
}
