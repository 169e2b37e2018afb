// Interleaves two planes of chroma.
#version 450
#include "operand.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(c.r, pixel(other, p).r, 0, 1); }
