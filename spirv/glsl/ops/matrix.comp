// Mixes the channels of linear light. Setting negative ones to 0 is all the gamut mapping.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const bool SIGNED = false; // for scRGB, which keeps them

layout(push_constant) uniform Parameters {
    mat3 matrix;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    return vec4(SIGNED ? clamp(matrix * c.rgb, -LARGEST_HALF, LARGEST_HALF) : clamp(matrix * c.rgb, 0.0, LARGEST), c.a);
}
