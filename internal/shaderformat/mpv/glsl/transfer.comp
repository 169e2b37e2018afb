// To linear light, or back.
#version 450
#define VKFX_MAP_PIXEL
#include "vkfx.glsl"

layout(constant_id = 2) const bool DECODES = true;
layout(push_constant) uniform Parameters {
    float vkfxnumber;
};
#pragma transfers

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(DECODES ? vkfxdecoded(c.rgb) : vkfxencoded(c.rgb), c.a); }
