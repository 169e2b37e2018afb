// Khronos PBR Neutral.
#version 450
#include "operation.glsl"

vec3 neutral(vec3 c) {
    float least = min(min(c.r, c.g), c.b);
    c -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(max(max(c.r, c.g), c.b), 0.76), shown = 1.0 - 0.0576 / (peak - 0.52);
    return max(mix(vec3(shown), c * (shown / peak), 1.0 / (0.15 * (peak - shown) + 1.0)), 0.0);
}

layout(push_constant) uniform Parameters {
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(neutral(gain * c.rgb), c.a); }
