// Reinhard's tone curve.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(gain * c.rgb / (1.0 + gain * c.rgb), c.a); }
