// A 1D shaper, then a 3D look-up table.
#version 450
#include "lookup.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return graded(c, lookUp3D(lookUp1D(c.rgb))); }
