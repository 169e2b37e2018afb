// Takes one channel of interleaved chroma.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const int CHANNEL = 0;

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(c[CHANNEL], 0, 0, 1); }
