// Adds another picture.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return min(c + gain * otherSignedAt(p), vec4(vec3(LARGEST), 1)); }
