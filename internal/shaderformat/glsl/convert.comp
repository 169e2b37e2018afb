// A picture as numbers, through a matrix.
#version 450
#include "vkfx.glsl"

layout(constant_id = 0) const bool KEEPS_ALPHA = false;
layout(constant_id = 1) const bool UPSIDE_DOWN = false;
layout(push_constant) uniform Parameters {
    mat4 matrix;
};

vec4 effect(ivec2 p) {
    vec4 c = pixel(UPSIDE_DOWN ? ivec2(p.x, pictureSize().y - 1 - p.y) : p);
    return matrix * vec4(c.rgb, KEEPS_ALPHA ? c.a : 1.0);
}
