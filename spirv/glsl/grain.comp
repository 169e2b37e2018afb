// Multiplies colour by noise.
#version 450
#include "operation.glsl"
#include "noise.glsl"

layout(push_constant) uniform Parameters {
    float amount;
    vec2 frequency; // cells a pixel
    uvec2 seeds;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    return vec4(min(c.rgb * (1.0 + 2.0 * amount * cellNoise(vec2(p) * frequency, seeds)), LARGEST), c.a);
}
