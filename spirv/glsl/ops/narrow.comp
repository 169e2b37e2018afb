// Gives what storing to an image of 1, 2 or 4 channels and loading again would.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const int CHANNELS = 1;

vec4 mapPixel(vec4 c, ivec2 p) { return CHANNELS > 2 ? c : vec4(c.r, CHANNELS > 1 ? c.g : 0.0, 0, 1); }
