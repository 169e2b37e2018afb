// Makes an emissive pixel straight, with its weight as alpha. One with no coverage counts as opaque.
#version 450
#include "operation.glsl"
#include "emissive.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    float w = c.a > 1e-20 ? weightOf(c) : 1.0;
    return vec4(min(c.rgb / w, LARGEST), w);
}
