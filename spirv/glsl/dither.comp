// Adds white noise.
#version 450
#include "operation.glsl"
#include "noise.glsl"

layout(push_constant) uniform Parameters {
    float amount; // from peak to peak
    uvec2 seeds;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(clamp(c.rgb + amount * whiteNoise(p, seeds), 0.0, LARGEST), c.a); }
