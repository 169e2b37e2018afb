// Multiplies by a mask.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    float base, gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return c * (base + gain * min(otherAt(p).r, 1.0)); }
