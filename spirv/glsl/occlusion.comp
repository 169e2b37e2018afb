// One axis of the blur of ambient occlusion.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "occlusion.glsl"

layout(constant_id = 0) const int AXIS = 0;
layout(push_constant) uniform Parameters {
    float radius;
};

void shade(ivec2 p) { store(p, vec4(smoothed(source, p, ivec2(1 - AXIS, AXIS), radius), 0, 1)); }
