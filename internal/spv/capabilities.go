package spv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/feature"
)

// Capabilities, as the specification numbers them.
const (
	CapabilityFloat16            = 9
	CapabilityFloat64            = 10
	CapabilityInt64              = 11
	CapabilityInt16              = 22
	CapabilityInt8               = 39
	CapabilityExtendedFormats    = 49
	CapabilityWriteWithoutFormat = 56
	CapabilityQuad               = 68
	CapabilityStorage16          = 4433
	CapabilityUniform16          = 4434
	CapabilityPushConstant16     = 4435
	CapabilityStorage8           = 4448
	CapabilityUniform8           = 4449
	CapabilityPushConstant8      = 4450
)

// featureOf has each capability that vkfx can run, with what it needs of a device.
var featureOf = map[uint32]feature.Set{
	// Matrix, Shader, Sampled1D to ImageBuffer, ImageQuery, DerivativeControl and basic subgroup operations.
	0: 0, 1: 0, 43: 0, 44: 0, 46: 0, 47: 0, 50: 0, 51: 0, 61: 0, CapabilityExtendedFormats: 0,

	CapabilityFloat16: feature.Float16, CapabilityFloat64: feature.Float64,
	CapabilityInt8: feature.Int8, CapabilityInt16: feature.Int16, CapabilityInt64: feature.Int64,
	CapabilityStorage8: feature.Storage8, CapabilityStorage16: feature.Storage16,
	CapabilityUniform8: feature.Uniform8, CapabilityUniform16: feature.Uniform16,
	// The linker moves push constants to a uniform block.
	CapabilityPushConstant8: feature.Uniform8, CapabilityPushConstant16: feature.Uniform16,

	25: feature.GatherExtended, 62: feature.SubgroupVote, 63: feature.SubgroupArithmetic, 64: feature.SubgroupBallot,
	65: feature.SubgroupShuffle, 66: feature.SubgroupShuffleRelative, 67: feature.SubgroupClustered,
	CapabilityQuad: feature.SubgroupQuad,
}

var refusedNames = map[uint32]string{
	12: "64-bit atomics", 55: "an image with no format qualifier", 56: "an image with no format qualifier",
	5345: "the Vulkan memory model", 6033: "atomics on floats",
}

// CheckCapabilities refuses a module that needs a feature which vkfx never enables.
func (m *Module) CheckCapabilities() error {
	for _, in := range m.Header {
		if _, known := featureOf[in[1]]; in.Op() == OpCapability && !known {
			name := cmp.Or(refusedNames[in[1]], fmt.Sprintf("SPIR-V capability %d", in[1]))
			return fmt.Errorf("it uses %s, which needs a device feature that vkfx does not enable", name)
		}
	}
	return nil
}

// Features returns the optional features that a device needs for the module.
func (m *Module) Features() (needed feature.Set) {
	for _, in := range m.Header {
		if in.Op() == OpCapability {
			needed |= featureOf[in[1]]
		}
		// Only the linker declares this one.
		if in.Op() == OpCapability && in[1] == CapabilityWriteWithoutFormat {
			needed |= feature.WriteWithoutFormat
		}
	}
	if m.Cooperates && slices.ContainsFunc(m.defined, m.sharesExtendedTypes) {
		needed |= feature.SubgroupExtendedTypes
	}
	return needed
}

// sharesExtendedTypes reports whether a function has a subgroup operation on halves, or on integers of other than 32 bits.
// No capability says so.
func (m *Module) sharesExtendedTypes(f *Function) bool {
	types := map[ID]ID{}
	for _, in := range f.Parameters {
		types[in[2]] = in[1]
	}
	for in := range f.Code {
		types[in.Result()] = in.At(1)
		if in.Op() < OpGroupNonUniformElect || in.Op() > OpGroupNonUniformQuadSwap {
			continue
		}
		typ := in[1]
		if in.Op() == OpGroupNonUniformAllEqual {
			typ = cmp.Or(m.Globals[in[4]].At(1), types[in[4]])
		}
		if n := m.NumberOf(typ); n.Width != 0 && n.Width != 32 && n != (Number{Float, 64}) {
			return true
		}
	}
	return false
}
