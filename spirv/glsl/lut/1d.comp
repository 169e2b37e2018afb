// A 1D look-up table.
#version 450
#include "lookup.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return graded(c, lookUp1D(c.rgb)); }
