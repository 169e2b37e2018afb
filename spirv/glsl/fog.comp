// Exponential fog. The other image is depth.
#version 450
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    vec3 tint;
    float density, start, opacity;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float share = opacity * (1.0 - exp(-min(density * max(otherAt(p).r - start, 0.0), 80.0)));
    return vec4(c.rgb * (1.0 - share) + tint * share, c.a);
}
