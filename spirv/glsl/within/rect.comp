// Mixes with another picture by a rectangle.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    vec2 topLeft, bottomRight;
    float base, gain; // this picture's share is base outside, and base + gain inside
    vec2 steepness;   // 1 over the pixels in which it changes, on each axis
};

#include "rect.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    float kept = base + gain * insideRect(p);
    return c * kept + otherSignedAt(p) * (1.0 - kept);
}
