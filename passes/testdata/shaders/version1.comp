// Uses all that version 1 of the include offers, and must always give the same result.
#version 450
#define VKFX_LINEAR
#define VKFX_PREMULTIPLIED
#include "vkfx.glsl"

layout(binding = 5) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D overlay;
layout(push_constant) uniform Parameters {
    float gain; // default 2.
    int Steps;
    vec2 shift; // default 0.25/0.5.
    vec3 tint;
    float time;
    ivec2 size;
    uint frame;
};

vec4 effect(ivec2 p) {
    if (p.x == 0) return vec4(pixel(p).r * gain, sampleAt(uvOf(p)).r + float(Steps), shift.x + shift.y, 1);
    if (p.x == 1) return vec4(tint, 1);
    if (p.x == 2) return vec4(time, float(frame), float(size.x * pictureSize().y), 1);
    return vec4(pixel(depth, p).r, sampleAt(overlay, uvOf(p)).r, uvOf(p).x, 1);
}
