// Puts alpha in every channel.
#version 450
#include "operation.glsl"

vec4 mapPixel(vec4 c, ivec2 p) { return inRange(c.aaaa); }
