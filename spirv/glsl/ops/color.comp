// Mixes colour, its luma and a constant.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    float gain, lumaGain, lift;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(clamp(c.rgb * gain + (luma(c.rgb) * lumaGain + lift), 0.0, LARGEST), c.a); }
