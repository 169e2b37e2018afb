// Tone-maps a picture whose peak has been measured.
#version 450
#include "operation.glsl"
#include "bt2390.glsl"
#include "peak.glsl"

layout(binding = 2) readonly buffer Now { Scene now; };
layout(push_constant) uniform Parameters {
    float unit, display, gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return bt2390(c, unit, now.peak, display, now.knee, gain); }
