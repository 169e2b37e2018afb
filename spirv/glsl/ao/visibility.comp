// Turns occlusion into the share of the light that is left.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float intensity;
};

void shade(ivec2 p) { store(p, vec4(vec3(pow(max(1.0 - pixel(p).r, 1e-9), intensity)), 1)); }
