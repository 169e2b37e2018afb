// Multiplies colour by the exposure.
#version 450
#include "operation.glsl"
#include "exposure.glsl"

layout(binding = 2) readonly buffer Now { Exposure now; };

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(min(c.rgb * now.gain, LARGEST), c.a); }
