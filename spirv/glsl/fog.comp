// Exponential fog. The other image is depth.
#version 450
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    vec3 tint;
    float density, start, opacity;
    vec2 origin, right, down; // a position's ray at a depth of 1, or zeroes to go by depth
};

vec4 mapPixel(vec4 c, ivec2 p) {
    vec2 ray = origin + mat2(right, down) * (vec2(p) + 0.5);
    float distance = otherAt(p).r * sqrt(1.0 + dot(ray, ray));
    float share = opacity * (1.0 - exp(-min(density * max(distance - start, 0.0), 80.0)));
    return vec4(c.rgb * (1.0 - share) + tint * share, c.a);
}
