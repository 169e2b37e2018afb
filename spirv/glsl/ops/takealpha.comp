// Gives the picture another's alpha.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(c.rgb, otherAt(p).a); }
