// Luma, with chroma brought to its grid bilinearly.
#version 450
#include "vkfx.glsl"

layout(binding = 2) uniform sampler2D chroma;
layout(push_constant) uniform Parameters {
    vec2 scale, shift; // from a pixel to its position in chroma
};

vec4 effect(ivec2 p) { return vec4(pixel(p).r, textureLod(chroma, vec2(p) * scale + shift, 0.0).rg, 1); }
