package spirv

import (
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// ImageFormat is a storage image's format qualifier.
type ImageFormat uint32

// The qualifiers that [Module.Code] can set, numbered as in SPIR-V.
const (
	RGBA32F    ImageFormat = 1
	RGBA16F    ImageFormat = 2
	R32F       ImageFormat = 3
	RGBA8      ImageFormat = 4
	RG32F      ImageFormat = 6
	RG16F      ImageFormat = 7
	R11G11B10F ImageFormat = 8
	R16F       ImageFormat = 9
	RGBA16     ImageFormat = 10
	RGB10A2    ImageFormat = 11
)

// Code returns the module's words, with the format qualifiers of its storage
// images replaced by formats, in the order of their bindings. One source so
// serves every format. Images that may get different formats must be declared
// with different ones.
func (m *Module) Code(formats ...ImageFormat) []uint32 {
	inner := m.inner()
	words := slices.Clone(inner.Words)
	wanted := map[spv.ID]ImageFormat{} // by type
	for _, b := range inner.Bindings {
		if b.Kind == spv.StorageImage && len(formats) > 0 {
			wanted[inner.Pointee(b.Variable)], formats = formats[0], formats[1:]
		}
	}
	if len(wanted) == 0 {
		return words
	}
	extended := false
	for in := range spv.Instructions(words) {
		if format, ok := wanted[in.Result()]; ok && in.Op() == spv.OpTypeImage {
			in[spv.FormatOperand], extended = uint32(format), extended || spv.IsExtended(uint32(format))
		}
	}
	words = mergeImageTypes(words)
	if extended {
		words = slices.Insert(words, spv.HeaderWords, spv.New(spv.OpCapability, spv.CapabilityExtendedFormats)...)
	}
	return words
}

// mergeImageTypes drops an image type that has become equal to an earlier one, since
// a module may declare each only once.
func mergeImageTypes(words []uint32) []uint32 {
	merged := slices.Clone(words[:spv.HeaderWords])
	first, twins := map[string]spv.ID{}, map[spv.ID]spv.ID{}
	for in := range spv.Instructions(words) {
		if in.Op() == spv.OpTypeImage {
			key := string(spv.Bytes(in[2:]))
			twins[in[1]] = first[key]
			if first[key] != 0 {
				continue
			}
			first[key] = in[1]
		}
		for at := range in.IDs {
			if twin := twins[in[at]]; twin != 0 {
				in[at] = twin
			}
		}
		merged = append(merged, in...)
	}
	return merged
}
