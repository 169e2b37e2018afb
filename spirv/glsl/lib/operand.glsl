// An operation that also reads a second image, stretched to the picture's size.

#include "operation.glsl"
#include "sampling.glsl"

layout(binding = 2) uniform sampler2D other;

vec4 otherAt(ivec2 p) { return inRange(vkfx_resample(other, p, pictureSize())); }

// For data such as normals, or a picture under VKFX_SIGNED, whose negative values must not be clamped.
#define otherSignedAt(p) vkfx_resample(other, p, pictureSize())
