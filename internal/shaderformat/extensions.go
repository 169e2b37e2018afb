package shaderformat

import (
	"regexp"

	"github.com/vkfx/vkfx/internal/feature"
)

// unavailable stands for a feature that vkfx never enables.
const unavailable = ^feature.All

// extensions has what each GLSL extension needs of a device, if that is optional.
var extensions = map[string]feature.Set{
	"GL_EXT_shader_explicit_arithmetic_types": feature.Float16 | feature.Float64 | feature.Int8 | feature.Int16 | feature.Int64,

	"GL_EXT_shader_explicit_arithmetic_types_float16": feature.Float16,
	"GL_EXT_shader_explicit_arithmetic_types_float64": feature.Float64,
	"GL_EXT_shader_explicit_arithmetic_types_int8":    feature.Int8,
	"GL_EXT_shader_explicit_arithmetic_types_int16":   feature.Int16,
	"GL_EXT_shader_explicit_arithmetic_types_int64":   feature.Int64,

	"GL_EXT_shader_subgroup_extended_types_float16": feature.SubgroupExtendedTypes | feature.Float16,
	"GL_EXT_shader_subgroup_extended_types_int8":    feature.SubgroupExtendedTypes | feature.Int8,
	"GL_EXT_shader_subgroup_extended_types_int16":   feature.SubgroupExtendedTypes | feature.Int16,
	"GL_EXT_shader_subgroup_extended_types_int64":   feature.SubgroupExtendedTypes | feature.Int64,

	"GL_KHR_shader_subgroup_vote":             feature.SubgroupVote,
	"GL_KHR_shader_subgroup_arithmetic":       feature.SubgroupArithmetic,
	"GL_KHR_shader_subgroup_ballot":           feature.SubgroupBallot,
	"GL_KHR_shader_subgroup_shuffle":          feature.SubgroupShuffle,
	"GL_KHR_shader_subgroup_shuffle_relative": feature.SubgroupShuffleRelative,
	"GL_KHR_shader_subgroup_clustered":        feature.SubgroupClustered,
	"GL_KHR_shader_subgroup_quad":             feature.SubgroupQuad,

	"GL_EXT_shader_8bit_storage":   feature.Storage8,
	"GL_EXT_shader_16bit_storage":  feature.Storage16,
	"GL_ARB_gpu_shader_fp64":       feature.Float64,
	"GL_ARB_gpu_shader_int64":      feature.Int64,
	"GL_AMD_gpu_shader_half_float": feature.Float16,
	"GL_AMD_gpu_shader_int16":      feature.Int16,

	"GL_AMD_gpu_shader_half_float_fetch": unavailable,
	"GL_EXT_shader_atomic_float":         unavailable,
	"GL_EXT_shader_atomic_float2":        unavailable,
	"GL_EXT_shader_atomic_int64":         unavailable,
}

var (
	includeLine   = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include\b`)
	condition     = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:if|elif).*GL_.*`)
	extensionName = regexp.MustCompile(`\bGL_\w+`)
)

// TestedFeatures returns those that can change what [Sanitize] makes of a text.
func TestedFeatures(text string) (tested feature.Set) {
	for _, line := range condition.FindAllString(text, -1) {
		for _, name := range extensionName.FindAllString(line, -1) {
			tested |= extensions[name]
		}
	}
	return tested & feature.All
}

// Sanitize returns a user's GLSL for [Compile], line for line. The compiler defines the macro of every
// extension that it knows, so tests for those that need more than the offered features are made false.
func Sanitize(text string, offered feature.Set) string {
	text = includeLine.ReplaceAllLiteralString(text, "#error this kind of shader cannot #include")
	return condition.ReplaceAllStringFunc(text, func(line string) string {
		return extensionName.ReplaceAllStringFunc(line, func(name string) string {
			if extensions[name]&^offered != 0 {
				return "vkfxno" + name
			}
			return name
		})
	})
}
