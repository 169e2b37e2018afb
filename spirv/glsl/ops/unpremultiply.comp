// Divides colour by alpha.
#version 450
#include "operation.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(clamp(c.rgb * (c.a > 1e-20 ? 1.0 / c.a : 0.0), -LARGEST, LARGEST), c.a); }
