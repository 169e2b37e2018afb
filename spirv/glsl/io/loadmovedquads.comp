// Loads a plane's quads through a move that keeps rows as rows. A quad then comes from one old quad,
// or from two. It does not repeat the new picture's edge, and so is only for a copy.
#version 450
#include "common.glsl"
#include "moving.glsl"

layout(constant_id = 2) const int CHANNELS = 1;

#include "quads.glsl"

const int TEXELS = 4 / CHANNELS;

// The linker makes this the load of a quad of the old picture.
vec4 inner(const ivec2 at) { return vec4(at, 0, 0); }

ivec2 extentInQuads() { return ivec2((after.x * CHANNELS + 3) >> 2, after.y); }

vec4 fetchQuad(const ivec2 at) {
    ivec2 first = oldPlace(ivec2(at.x * TEXELS, at.y));
    bool reversed = axes.x < 0;
    int leftmost = (reversed ? first.x - (TEXELS - 1) : first.x) * CHANNELS, skipped = leftmost & 3;
    vec4 quad = inner(ivec2(leftmost >> 2, first.y));
    if (skipped != 0) {
        vec4 next = inner(ivec2((leftmost >> 2) + 1, first.y));
        quad = CHANNELS == 2 || skipped == 2 ? vec4(quad.zw, next.xy)
            : skipped == 1 ? vec4(quad.yzw, next.x) : vec4(quad.w, next.xyz);
    }
    if (reversed) quad = CHANNELS == 2 ? quad.zwxy : quad.wzyx;
    if (UNCOVERS) UNROLLED (int i = 0; i < TEXELS; i++) {
        if (!isIn(first + i * axes.xy, before)) setTexel(quad, i, fill);
    }
    return quad;
}

void main() {}
