// Fades to a colour on the way from the centre to a corner.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    float amount, start;
    vec3 tint;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float way = length((vec2(p) + 0.5) / vec2(pictureSize()) - 0.5) * sqrt(2.0);
    return vec4(mix(c.rgb, tint, amount * smoothstep(start, 1.0, way)), c.a);
}
