// Smears each pixel along the way that the camera's motion moved it.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "camera.glsl"

layout(constant_id = 1) const int TAPS = 16;
layout(binding = 2) uniform sampler2D depth; // at the picture's size
layout(push_constant) uniform Parameters {
    mat3 turn;
    vec3 shift;
    float shutter;
    float longest; // in pixels
};

void shade(ivec2 p) {
    vec2 smear = cameraMotion(p, pixel(depth, p).r, turn, shift) * -shutter;
    smear *= min(longest / max(length(smear), 1e-9), 1.0);
    vec4 sum = vec4(0);
    LOOPED (int i = 0; i < TAPS; i++) sum += bilinear(source, moved(Place(p, vec2(0)), smear * ((float(i) + 0.5) / float(TAPS) - 0.5)));
    store(p, sum / float(TAPS));
}
