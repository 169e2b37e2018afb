// Stephen Hill's fit to the ACES RRT and sRGB ODT, less the small offset that
// would clip the deepest shadows. The gain of 1.6 keeps middle grey near 0.18.
#version 450
#include "operation.glsl"

vec3 aces(vec3 c) {
    const mat3 IN = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 OUT = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = IN * (1.6 * c);
    return clamp(OUT * (v * (v + 0.0245786) / (v * (0.983729 * v + 0.432951) + 0.238081)), 0.0, 1.0);
}

layout(push_constant) uniform Parameters {
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(aces(gain * c.rgb), c.a); }
