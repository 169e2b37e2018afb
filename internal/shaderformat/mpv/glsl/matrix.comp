// Three channels through a matrix with a bias.
#version 450
#define VKFX_MAP_PIXEL
#include "vkfx.glsl"

layout(constant_id = 0) const bool OPAQUE = false;
layout(push_constant) uniform Parameters {
    mat4 matrix;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4((matrix * vec4(c.rgb, 1)).rgb, OPAQUE ? 1.0 : c.a); }
