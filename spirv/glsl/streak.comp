// Smears each pixel along the way that the camera's motion moved it. A point at
// (x, y) in -1..1 and at depth d was at turn (x, y, 1) + shift / d in the last frame,
// as homogeneous x, y and w.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int TAPS = 16;
layout(binding = 2) uniform sampler2D depth; // at the picture's size
layout(push_constant) uniform Parameters {
    mat3 turn;
    vec3 shift;
    float shutter;
    float longest; // in pixels
};

void shade(ivec2 p) {
    vec2 size = vec2(pictureSize()), now = (vec2(p) + 0.5) / size * 2.0 - 1.0;
    vec3 before = turn * vec3(now, 1) + shift / max(pixel(depth, p).r, 1e-9);
    vec2 smear = (now - before.xy / max(before.z, 1e-3)) * size * (0.5 * shutter);
    smear *= min(longest / max(length(smear), 1e-9), 1.0);
    vec4 sum = vec4(0);
    LOOPED (int i = 0; i < TAPS; i++) sum += bilinear(source, moved(Place(p, vec2(0)), smear * ((float(i) + 0.5) / float(TAPS) - 0.5)));
    store(p, sum / float(TAPS));
}
