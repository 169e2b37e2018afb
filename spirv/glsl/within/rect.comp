// Mixes with another picture by a rectangle.
#version 450
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    vec2 topLeft, bottomRight;
    float base, gain; // this picture's share is base outside, and base + gain inside
    vec2 steepness;   // 1 over the pixels in which it changes, on each axis
};

vec4 mapPixel(vec4 c, ivec2 p) {
    vec2 pos = vec2(p) + 0.5, outside = max(max(topLeft - pos, pos - bottomRight), 0.0);
    float kept = base + gain * (1.0 - smoothstep(0.0, 1.0, length(outside * steepness)));
    return c * kept + otherAt(p) * (1.0 - kept);
}
