// Multiplies colour by alpha.
#version 450
#include "operation.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(c.rgb * c.a, c.a); }
