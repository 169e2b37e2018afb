// Clamps a plane to what its integers can hold, with NaN as 0, so that it reads the same from an image of floats.
#version 450
#include "operation.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(min(inRange(c).rg, 65535.0 / 65536.0), 0, 1); }
