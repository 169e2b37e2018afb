// The bright pass: scales a pixel by how far its luma is above a threshold.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    float threshold;
};

vec4 mapPixel(vec4 c, ivec2 p) { return c * clamp(luma(c.rgb) - threshold, 0.0, 1.0); }
