// Mixes with another picture.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    float share; // the other's
};

vec4 mapPixel(vec4 c, ivec2 p) { return c * (1.0 - share) + otherSignedAt(p) * share; }
