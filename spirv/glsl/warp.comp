// An affine warp: samples each pixel at an affine function of its position.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const bool NEAREST = false;
layout(constant_id = 2) const bool HAS_BACKGROUND = true; // else the edge is repeated
layout(push_constant) uniform Parameters {
    vec2 centre, right, down; // of the new picture, among the old one's texel centres
    vec4 background;
};

vec4 texelAt(ivec2 q) {
    return HAS_BACKGROUND ? mix(background, pixel(q), bvec4(all(lessThan(uvec2(q), uvec2(sizeOf(source)))))) : pixel(q);
}

void shade(ivec2 p) {
    vec2 away = vec2(p) - 0.5 * vec2(pictureSize() - 1), place = centre + away.x * right + away.y * down;
    // The nudge keeps rounding from deciding a tie.
    ivec2 q = ROUNDED(floor(NEAREST ? place + 0.504 : place));
    vec4 corners[4];
    UNROLLED (int i = 0; i < (NEAREST ? 1 : 4); i++) corners[i] = texelAt(q + ivec2(i & 1, i >> 1));
    store(p, NEAREST ? corners[0] : bilinearMix(corners, fract(place)));
}
