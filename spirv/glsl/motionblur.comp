// Mixes with the last result.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    float share; // the last result's
    float fade;  // half a step of a history of integers, whose rounding would otherwise stop a trail from ending
};

vec4 mapPixel(vec4 c, ivec2 p) {
    vec4 trail = (otherSignedAt(p) - c) * share;
    return c + (trail - clamp(trail, -fade, fade));
}
