// What a pass saves if it never stores to its image.
#version 450
#include "vkfx.glsl"

vec4 effect(ivec2 p) { return vec4(0); }
