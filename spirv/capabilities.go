package spirv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// coreCapabilities are those that every Vulkan 1.1 device has with no feature
// enabled: Matrix, Shader, Sampled1D to ImageBuffer, extended formats, ImageQuery,
// DerivativeControl and basic subgroup operations.
var coreCapabilities = []uint32{0, 1, 43, 44, 46, 47, spv.CapabilityExtendedFormats, 50, 51, 61}

var capabilityNames = map[uint32]string{
	9: "16-bit floats", 10: "doubles", 11: "64-bit integers", 22: "16-bit integers", 39: "8-bit integers",
	25: "gathers with offsets", 55: "an image with no format qualifier", 56: "an image with no format qualifier",
	62: "subgroup votes", 63: "subgroup arithmetic", 64: "subgroup ballots", 65: "subgroup shuffles",
	spv.CapabilityQuad: "subgroup quad operations",
}

// checkCapabilities refuses a module that needs an optional feature, since vkfx
// enables none but robust access, and cannot know a host's.
func (m *Module) checkCapabilities() error {
	allowed := coreCapabilities
	if _, optional := m.Constant(spv.QuadSwitch); optional {
		allowed = append(slices.Clone(allowed), spv.CapabilityQuad)
	}
	for _, in := range m.inner().Header {
		if in.Op() == spv.OpCapability && !slices.Contains(allowed, in[1]) {
			name := cmp.Or(capabilityNames[in[1]], fmt.Sprintf("SPIR-V capability %d", in[1]))
			return fmt.Errorf("it uses %s, for which a device needs an optional feature", name)
		}
	}
	return nil
}
