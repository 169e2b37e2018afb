// Tone-maps a picture whose peak is known.
#version 450
#include "operation.glsl"
#include "bt2390.glsl"

layout(push_constant) uniform Parameters {
    float unit, peak, display, knee, gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return bt2390(c, unit, peak, display, knee, gain); }
