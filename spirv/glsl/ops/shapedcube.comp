// A 1D look-up table, then a 3D one.
#version 450
#include "lookup.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return graded(c, cube(curves(c.rgb))); }
